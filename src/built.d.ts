// Modules that scripts/build.ts writes.

declare module '#built/isolate.js' {
  /** src/sandbox/isolate, bundled into the text of one module. */
  const source: string;
  export default source;
}

declare module '#built/kit.js' {
  const handler: { fetch(request: Request, env: Env): Promise<Response> };
  export default handler;
}
