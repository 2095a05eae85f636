import pRetry from 'p-retry';

function isPassing(error: Error): boolean {
  const { retryable, overloaded, durableObjectReset } = error as Error & Record<string, unknown>;
  return Boolean(retryable || durableObjectReset) && !overloaded;
}

/**
 * Makes a call that may be repeated on a run's object. Cloudflare restarts objects on every deploy
 * and when it moves them, which fails the calls under way.
 */
export function reachRun<T>(
  env: Env,
  id: string,
  call: (run: ReturnType<Env['RUN']['getByName']>) => Promise<T>,
): Promise<T> {
  return pRetry(() => call(env.RUN.getByName(id)), {
    retries: 4,
    minTimeout: 200,
    shouldRetry: ({ error }) => isPassing(error),
  });
}

/** Resolves once the run's receipt can be read, or after `mostMs`. */
export function runEnded(env: Env, id: string, mostMs?: number): Promise<void> {
  return reachRun(env, id, (run) => run.ended(mostMs));
}
