/** src/sandbox/isolate/step.ts, which scripts/targets.ts bundles into the text of one module. */
declare const source: string;
export default source;
