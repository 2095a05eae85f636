import { Data, Effect } from 'effect';
import { messageOf } from '#core/errors.ts';
import { createClient, type Catalog, type Client, type ClientOptions } from './index.ts';

// The package's `molt/effect`.

export class HttpError extends Data.TaggedError('HttpError')<{ message: string; cause?: unknown }> {}

export type EffectClient = {
  [Name in keyof Client]: (
    ...args: Parameters<Client[Name]>
  ) => Effect.Effect<Awaited<ReturnType<Client[Name]>>, HttpError>;
};

/** The methods of `molt/client`. Nothing is sent until an effect runs, and interrupting it aborts its request. */
export function createEffectClient(options: ClientOptions): EffectClient {
  const { fetch = globalThis.fetch } = options;
  const lift =
    (name: keyof Client) =>
    (...args: unknown[]): Effect.Effect<unknown, HttpError> =>
      Effect.tryPromise({
        try: async (signal) => {
          const client = createClient({ ...options, fetch: (url, init) => fetch(url, { ...init, signal }) });
          return (client[name] as (...args: unknown[]) => Promise<unknown>)(...args);
        },
        catch: (cause) => new HttpError({ message: messageOf(cause), cause }),
      });
  const names = Object.keys(createClient(options)) as (keyof Client)[];
  return Object.fromEntries(names.map((name) => [name, lift(name)])) as EffectClient;
}

/** Lab's names, so that moving to Molt changes only an import. */
export const createLabEffectClient = createEffectClient;
export function fetchLabCatalogEffect(options: ClientOptions): Effect.Effect<Catalog, HttpError> {
  return createEffectClient(options).getCatalog();
}
