import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const ASK_MS = 20_000;
const PIP_INDEXES = `
from pip._internal.commands import create_command
from pip._internal.models.index import PyPI
print(create_command("install").parse_args([])[0].index_url, "https://" + PyPI.file_storage_domain)`;

/** How each package manager tells where it installs from, and the variable that tells it the same in a sandbox. */
const MANAGERS = [
  { ask: ['npm', 'config', 'get', 'registry'], variables: ['npm_config_registry', 'COREPACK_NPM_REGISTRY'] },
  { ask: ['yarn', 'config', 'get', 'registry'], variables: [] },
  { ask: ['python3', '-I', '-c', PIP_INDEXES], variables: ['PIP_INDEX_URL', 'UV_DEFAULT_INDEX'] },
  { ask: ['go', 'env', 'GOPROXY', 'GOSUMDB'], variables: ['GOPROXY'] },
];

/** Go's default proxy redirects a request for a large module to this host. */
const GO_STORAGE = 'storage.googleapis.com';
const GO_DEFAULT_PROXY = ['GOENV=off', 'GOPROXY=', 'go', 'env', 'GOPROXY'];

export interface Registries {
  hosts: string[];
  variables: Record<string, string>;
}

/** The addresses in an answer, less any credentials. Go names its checksum database without a scheme. */
function addressesIn(answer: string): URL[] {
  return answer
    .split(/[\s,|]+/)
    .filter((word) => /^(https?:\/\/|[\w-]+(\.[\w-]+)+$)/.test(word))
    .flatMap((word) => URL.parse(word.includes('://') ? word : `https://${word}`) ?? [])
    .map((url) => Object.assign(url, { username: '', password: '' }));
}

/** The registries of the package managers that `run` reaches. One that it lacks adds none. */
export async function askRegistries(
  run: (program: string, args: string[]) => Promise<{ stdout: string }>,
): Promise<Registries> {
  const ask = async (program: string, args: string[]): Promise<URL[]> =>
    addressesIn((await run(program, args).catch(() => null))?.stdout ?? '');
  const found = await Promise.all(
    MANAGERS.map(async ({ ask: [program = '', ...args], variables }) => {
      const urls = await ask(program, args);
      const index = urls[0]?.href.replace(/\/$/, '');
      return { urls, variables: index ? variables.map((name) => [name, index] as const) : [] };
    }),
  );
  const hosts = new Set(found.flatMap(({ urls }) => urls.map(({ host }) => host)));
  const [goProxy] = await ask('env', GO_DEFAULT_PROXY);
  if (goProxy && hosts.has(goProxy.host)) hosts.add(GO_STORAGE);
  return {
    hosts: [...hosts],
    variables: Object.fromEntries(found.flatMap(({ variables }) => variables)),
  };
}

/** The registries that this machine's package managers use, so that a mirror works as the public ones do. */
export function findRegistries(cwd: string, path: string): Promise<Registries> {
  const env = {
    ...process.env,
    PATH: path,
    COREPACK_ENABLE_NETWORK: '0',
    npm_config_update_notifier: 'false',
  };
  return askRegistries((program, args) => promisify(execFile)(program, args, { cwd, env, timeout: ASK_MS }));
}
