/** The job's compiled sources, which load.ts supplies as a second module. */
declare module 'guest:programs' {
  const programs: import('./call.ts').Program[];
  export default programs;
}
