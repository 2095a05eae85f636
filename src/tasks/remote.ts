import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { Refusal } from '#core/errors.ts';
import type { Settings } from '#core/settings/settings.ts';

export interface GitHubName {
  owner: string;
  repo: string;
}

/** A repository's address, as git is given it. */
export interface Remote {
  url: string;
  /** Null for one that is not on GitHub. */
  github: GitHubName | null;
}

const OWNER_AND_NAME = /^\/?([\w-]+)\/(?!\.+$)([\w.-]+?)(?:\.git)?\/?$/;
const SCP_STYLE = /^([\w.-]+@[\w.-]+):(.*)$/;

export const githubServer = ({ GITHUB_SERVER_URL }: Settings): string =>
  GITHUB_SERVER_URL ?? 'https://github.com';
export const githubToken = ({ GITHUB_TOKEN, GH_TOKEN }: Settings): string | undefined =>
  GITHUB_TOKEN ?? GH_TOKEN;

export function onGitHub(settings: Settings, { owner, repo }: GitHubName): Remote {
  return { url: `${githubServer(settings)}/${owner}/${repo}.git`, github: { owner, repo } };
}

export const isLocal = ({ url }: Remote): boolean => url.startsWith('/');

/** Text with the user and password taken out of each address in it. */
export const withoutLogins = (text: string): string => text.replace(/(?<=https?:\/\/)[^/\s@]+@/g, '');

export function parseRemote(given: string, settings: Settings): Remote {
  const refuse = (problem: string): Refusal =>
    new Refusal(`The repository "${withoutLogins(given)}" ${problem}`);
  const github = (path: string): Remote | null => {
    const [, owner, repo] = OWNER_AND_NAME.exec(path) ?? [];
    return owner && repo ? onGitHub(settings, { owner, repo }) : null;
  };
  if (/\p{Cc}/u.test(given)) throw refuse('has a control character in its address.');
  if (given.startsWith('/')) return { url: posix.resolve(given), github: null };

  const url = URL.parse(given.replace(SCP_STYLE, 'ssh://$1/$2'));
  const server = new URL(githubServer(settings));
  if (url?.protocol === 'file:') return { url: posix.resolve(unescape(url.pathname)), github: null };
  const isGitHub =
    url?.protocol === 'ssh:'
      ? url.hostname === server.hostname
      : url?.host.replace(/^www\./, '') === server.host;
  if (!url || isGitHub) {
    const remote = github(url?.pathname ?? given.replace(`${server.host}/`, ''));
    if (remote) return remote;
    throw refuse('is not an owner/name on GitHub, the address of a repository, or an absolute path.');
  }
  if (/^https?:$/.test(url.protocol)) return { url: url.href, github: null };
  throw refuse('cannot be reached that way: runners hold no SSH key. Use its https:// address.');
}
