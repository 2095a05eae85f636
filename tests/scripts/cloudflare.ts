import { execFile } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, ROOT } from '#local/paths.ts';
import { folderWith } from '../support/folder.ts';
import { listen } from '../support/listen.ts';
import { clientOf } from '../support/molt.ts';
import { ACCOUNT_ID, API_TOKEN, startAccount } from './account.ts';
import { startEngine } from './engine.ts';

/** Notes what it is asked, and builds nothing. Its task image has an npm, whose registry is not this machine's. */
const DOCKER = `#!/bin/sh
echo "$@" >> docker.log
case "$*" in run*"--entrypoint npm "*molt-task*) echo https://image.example/;; esac
`;
const NPM = '#!/bin/sh\necho https://packages.example/\n';

export type Cloudflare = Awaited<ReturnType<typeof startCloudflare>>;

/** A stand-in for Cloudflare, and a folder from which to deploy to it. Its Workers AI is at `aiUrl`. */
export async function startCloudflare(aiUrl: string, settings: Record<string, string>) {
  const probe = await listen(() => {});
  const { url } = probe;
  const lines = Object.entries({ ...settings, MOLT_PUBLIC_URL: url }).map((entry) => entry.join('='));
  const cwd = folderWith({ 'bin/docker': DOCKER, 'bin/npm': NPM, '.env.cloudflare': lines.join('\n') });
  for (const program of ['docker', 'npm']) chmodSync(join(cwd, 'bin', program), 0o755);
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');

  /** From the class to its application, to that one's image, to the build that made it. */
  function targetOf(className: string): string {
    const { configuration } = account.applications.find(
      ({ durable_objects }) => durable_objects.namespace_id === className,
    );
    const tag = configuration.image.slice(configuration.image.indexOf(ACCOUNT_ID));
    return new RegExp(`^build -t ${tag} .*--target (\\w+)`, 'm').exec(read('docker.log'))![1]!;
  }
  const engine = await startEngine(url, targetOf);
  probe.close();
  const account = await startAccount(Number(new URL(url).port), built('assets'), {
    STAND_IN_ENGINE: engine.url,
    STAND_IN_AI: aiUrl,
  });

  /** What `npm run deploy` runs. It has no real credential, and no Docker but the stand-in. */
  const deploy = (variables: Record<string, string> = {}, ...flags: string[]) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const env = {
        ...{ PATH: join(cwd, 'bin'), HOME: cwd, DO_NOT_TRACK: '1', CLOUDFLARE_API_TOKEN: API_TOKEN },
        ...{ ...variables, CLOUDFLARE_BASE_URL: account.url, CLOUDFLARE_ACCOUNT_ID: ACCOUNT_ID },
      };
      execFile(
        process.execPath,
        [join(ROOT, 'scripts', 'deploy.ts'), ...flags],
        { cwd, env },
        (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const control = async (path: string, query: string[][] | Record<string, string>) =>
    (await fetch(`${url}/stand-in/${path}?${new URLSearchParams(query)}`)).json() as Promise<{
      loads: number;
    }>;

  return {
    ...clientOf(url),
    ...{ url, cwd, read, account, engine, deploy },
    /** Restarts a run's object, a container's, or both. */
    restart: (objects: { run?: string; id?: string }) => control('restart', objects),
    /** Has the next loads fail with these errors, and tells how many have been made. */
    failLoads: (...errors: string[]) =>
      control(
        'loader',
        errors.map((error) => ['error', error]),
      ),
    stop: () => account.close().then(engine.close),
  };
}
