/** One line of JSON. Callers pass no secret and none of a user's code. */
export function logError(
  message: string,
  error: unknown,
  fields: { run?: string; path?: string } = {},
): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(
    JSON.stringify({ time: new Date().toISOString(), level: 'error', message, ...fields, cause }),
  );
}
