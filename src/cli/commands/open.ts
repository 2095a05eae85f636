import { inert } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { remoteServer, withServer } from '../connect.ts';
import { dataFolderOf, readEnvironment } from '../environment.ts';
import { serve, signInLink, type ServeOptions } from './serve.ts';

/** Prints a one-time sign-in link, to a run or suite if one is named. With no server running, it becomes one. */
export async function open(id: string | undefined, options: ServeOptions & { user?: string }): Promise<void> {
  if (id !== undefined && !/^(suites\/)?\w+$/.test(id))
    throw new Refusal("Give a run's id, or suites/ and a suite's id.");
  const next = id && (id.includes('/') ? `/${id}` : `/receipts/${id}`);
  const environment = readEnvironment();
  const release = remoteServer(environment) ? null : dataFolderOf(options, environment).claim();
  if (release) {
    release();
    return serve({ ...options, next });
  }
  await withServer(options, async (server) => {
    if (server.place === 'temporary')
      throw new Refusal('Another command is using this data folder. Try again when it has ended.');
    console.log(inert(await signInLink(server, { ...options, next })));
  });
}
