export const DAY_MS = 24 * 60 * 60 * 1_000;

/** The UTC date, as YYYY-MM-DD. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
