// One line of JSON each. Callers pass no secret and none of a user's code.

type Fields = { run?: string; path?: string; verdict?: string; reason?: string | null; cause?: string };

function log(level: 'info' | 'error', message: string, fields: Fields): void {
  console[level](JSON.stringify({ time: new Date().toISOString(), level, message, ...fields }));
}

/** Drizzle wraps a database's error in one that quotes the query's parameters, which must not be shown. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error;
}

export function logInfo(message: string, fields: Fields): void {
  log('info', message, fields);
}

export function logError(message: string, error: unknown, fields: Fields = {}): void {
  const cause = rootCause(error);
  log('error', message, {
    ...fields,
    cause: cause instanceof Error ? (cause.stack ?? cause.message) : String(cause),
  });
}
