/** The Workers runtime that the app, the guest processes and every isolate run on. */
export const COMPATIBILITY_DATE = '2026-11-01';
