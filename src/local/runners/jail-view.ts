import { existsSync, globSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/opt'];
/** Not all of /etc, which holds secrets that Molt's user may be able to read. */
const SYSTEM_SETTINGS =
  '/etc/{alternatives,ld.so.*,localtime,os-release,mime.types,protocols,services,fonts,java*,python3*,maven,ssl/{certs,cert.pem,openssl.cnf},pki/{tls/certs,ca-trust},ca-certificates,crypto-policies}';
const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'GIT_SSL_CAINFO', 'PIP_CERT'];
/** These are usually installed in a home folder, so each is brought in by itself. */
const TOOLS = ['npm', 'npx', 'corepack', 'pnpm', 'yarn', 'bun', 'uv', 'pi', 'codex', 'claude', 'auggie'];
const TOOL_FOLDER = '/molt/bin';

/** Where the server looks for programs. Its own Node comes first. */
export const HOST_PATH = [
  dirname(process.execPath),
  ...(process.env.PATH ?? '').split(delimiter).filter((folder) => folder.startsWith('/')),
  ...['/usr/local/bin', '/usr/bin', '/bin'],
];

export function findProgram(name: string): string | undefined {
  return HOST_PATH.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

const isWithin = (path: string, folders: string[]): boolean =>
  folders.some((folder) => `${path}/`.startsWith(join(folder, '/')));
const readOnly = (path: string): string[] => ['--ro-bind-try', path, path];

/** A program's own files: the packages that it was installed with, or else just itself. */
const installationOf = (program: string): string => /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program;

/** Bubblewrap takes only so many arguments, so a folder with more answers than this is hidden whole. */
const MOST_FILES_HIDDEN = 50;

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** What must be hidden to hide `answers`, with the git history that holds copies of them. */
function coversOf(answers: string[]): string[] {
  const byFolder = [...Map.groupBy(answers, (path) => dirname(path))];
  const above = new Set(answers.flatMap(foldersAbove));
  return [
    ...byFolder.flatMap(([folder, paths]) => (paths.length > MOST_FILES_HIDDEN ? folder : paths)),
    ...[...above].map((folder) => join(folder, '.git')),
  ];
}

/**
 * All that a sandbox sees of this machine, as arguments to bubblewrap, with the variables that go with it.
 * `extra` is the admin's MOLT_SANDBOX_PATHS. Nothing makes `secrets` or `answers` visible.
 */
export function jailView(
  extra: string,
  secrets: string[],
  answers: string[] = [],
): { mounts: string[]; env: Record<string, string> } {
  const added = extra.split(delimiter).flatMap((path) => (path ? resolve(path) : []));
  const tools = TOOLS.flatMap((name) => {
    const path = findProgram(name);
    return path ? { name, path: realpathSync(path) } : [];
  });
  const node = dirname(dirname(process.execPath));
  const certificates = CERTIFICATES.flatMap((name) =>
    process.env[name] ? [[name, process.env[name]] as const] : [],
  );
  const brought = [
    process.execPath,
    join(node, 'lib'),
    join(node, 'include'),
    ...tools.map(({ path }) => installationOf(path)),
    ...certificates.map(([, path]) => path),
    ...added,
  ];
  const existing = (paths: string[]): string[] => paths.filter(existsSync).map((path) => realpathSync(path));
  const personal = existing([homedir(), process.cwd()]).filter(
    (path) => isWithin(path, SYSTEM) && !SYSTEM.includes(path),
  );
  const exposed = (paths: string[]): string[] =>
    existing(paths).filter((path) => isWithin(path, [...SYSTEM, ...brought]));
  const hidden = [
    ...secrets,
    ...coversOf(exposed(answers)),
    '.env',
    '.moltenhub/config.json',
    '.moltenhub/init.json',
  ];

  return {
    mounts: [
      ...[...SYSTEM, ...globSync(SYSTEM_SETTINGS)].flatMap(readOnly),
      ...personal.flatMap((path) => ['--tmpfs', path]),
      ...[...new Set(brought)]
        .filter((path) => !isWithin(path, SYSTEM) || isWithin(path, personal))
        .flatMap(readOnly),
      ...exposed(hidden).flatMap((path) =>
        statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path],
      ),
      ...[{ name: 'node', path: process.execPath }, ...tools].flatMap(({ name, path }) => [
        '--symlink',
        path,
        join(TOOL_FOLDER, name),
      ]),
    ],
    env: {
      ...Object.fromEntries(certificates),
      PATH: [
        ...added.flatMap((path) => [join(path, 'bin'), path]),
        TOOL_FOLDER,
        ...new Set(HOST_PATH.filter((folder) => isWithin(folder, [...SYSTEM, ...added]))),
      ].join(delimiter),
    },
  };
}
