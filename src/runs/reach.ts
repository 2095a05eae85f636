const TRIES = 5;
const FIRST_PAUSE_MS = 100;

/**
 * Makes a call that may be repeated on a run's object. Cloudflare restarts objects on every deploy
 * and when it moves them, which fails the calls under way.
 */
export async function reachRun<T>(
  env: Env,
  id: string,
  call: (run: ReturnType<Env['RUN']['getByName']>) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call(env.RUN.getByName(id));
    } catch (error) {
      const { retryable, overloaded, durableObjectReset } = Object(error) as Record<string, unknown>;
      if (!(retryable || durableObjectReset) || overloaded || tries === TRIES) throw error;
      await scheduler.wait(FIRST_PAUSE_MS * 2 ** tries);
    }
  }
}

/** Resolves once the run's receipt can be read, or after `mostMs`. */
export function runEnded(env: Env, id: string, mostMs?: number): Promise<void> {
  return reachRun(env, id, (run) => run.ended(mostMs));
}
