import { delimiter, join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { RunnerLease, RunnerRequest, SandboxSupport } from '#core/protocol/runner-lease.ts';
import type { DataFolder } from '../data/folder.ts';
import { sendOnExit, type ExitRequests } from '../exit-requests.ts';
import type { HostRoutes } from '../host.ts';
import { ROOT } from '../paths.ts';
import { HOST_PATH, jailView } from './jail-view.ts';
import { jailProblem, startJail, type Jail, type JailOptions } from './jail.ts';
import { findRegistries, type Registries } from './registries.ts';

interface JailHostOptions {
  scratch: string;
  data: DataFolder;
  proxyUrl: string;
  environment: { MOLT_SANDBOX_PATHS?: string };
}

/** Where Molt's own files hold the bundled scenarios, should it be installed in a folder that sandboxes see. */
const OWN_ANSWERS = ['scenarios', 'dist', 'proof', '.svelte-kit', '.git'].map((name) => join(ROOT, name));

/** The local host's part in repository tasks. It does nothing until the first one comes. */
export function jailHost(options: JailHostOptions): { routes: HostRoutes; close(): Promise<unknown> } {
  const { scratch, data, proxyUrl, environment } = options;
  const jails = new Map<string, Jail>();
  const view = (): JailOptions['view'] =>
    jailView(environment.MOLT_SANDBOX_PATHS ?? '', [data.path, scratch, ...OWN_ANSWERS], data.answerPaths());
  let found: Promise<Registries> | undefined;
  const registries = (): Promise<Registries> =>
    (found ??= findRegistries(scratch, HOST_PATH.join(delimiter)));
  let proven = false;

  return {
    routes: {
      async 'GET jails'(): Promise<SandboxSupport> {
        const problem = proven ? null : await jailProblem(view());
        proven = !problem;
        return { problem, registries: (await registries()).hosts };
      },
      async 'POST jails'(_, request): Promise<RunnerLease> {
        const wanted = (await json(request)) as RunnerRequest;
        const { mounts, env } = view();
        const { variables } = await registries();
        const jail = startJail(wanted, {
          scratch,
          proxyUrl,
          view: { mounts, env: { ...env, ...variables } },
        });
        const lease = await jail.lease;
        jails.set(lease.id, jail);
        return lease;
      },
      async 'DELETE jails'(id) {
        await jails.get(id)?.destroy();
        jails.delete(id);
      },
      'PUT exit-requests': async (_, request) => sendOnExit((await json(request)) as ExitRequests),
    },
    close: () => Promise.all([...jails.values()].map((jail) => jail.destroy())),
  };
}
