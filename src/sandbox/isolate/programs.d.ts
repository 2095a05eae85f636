/** The job's compiled sources, which ../loader.ts supplies as a module of their own. */
declare module 'guest:programs' {
  const programs: import('./call.ts').Program[];
  export default programs;
}
