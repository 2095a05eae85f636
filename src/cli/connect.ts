import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { request, type Connection } from '#client/http.ts';
import { Refusal } from '#core/errors.ts';
import type { ServerStatus } from '#core/api/status.ts';
import { settingDigests } from '#core/settings/digests.ts';
import type { SettingName } from '#core/settings/settings.ts';
import type { DataFolder } from '#local/data/folder.ts';
import { startServer } from '#local/server.ts';
import { dataFolderOf, readEnvironment, type DataOption, type Environment } from './environment.ts';
import { MOLT, shellWord, warn } from './output.ts';

const JOIN_WAIT_MS = 30_000;
/** A run would use another model than these ask for if the server lacked them. */
const CHOOSE_THE_MODEL: SettingName[] = ['CODEMODE_PROVIDER', 'CODEMODE_MODEL'];

export interface Server extends Connection {
  /** `remote` is MOLT_URL. A `temporary` server stops with the commands that use it. */
  place: 'remote' | 'local' | 'temporary';
  /** False when this command started the server, with its own settings. */
  joined: boolean;
  environment: Environment;
  /** The command that signs a browser in to this server. */
  openCommand: string;
}

type Held = Pick<Server, 'baseUrl' | 'token' | 'place' | 'joined'> & { release(): Promise<void> | void };

/** Runs `work` against the server at MOLT_URL, else the data folder's: joined if it is running, and started if not. */
export async function withServer<T>(options: DataOption, work: (server: Server) => Promise<T>): Promise<T> {
  const environment = readEnvironment();
  const { release, ...server } =
    remoteServer(environment) ?? (await localServer(dataFolderOf(options, environment), environment));
  const openCommand = `${MOLT} open${options.data ? ` --data ${shellWord(options.data)}` : ''}`;
  try {
    return await work({ ...server, environment, openCommand });
  } finally {
    await release();
  }
}

export function remoteServer({ MOLT_URL, MOLT_TOKEN }: Environment): Held | null {
  if (!MOLT_URL) return null;
  if (!/^https?:\/\//.test(MOLT_URL)) throw new Refusal('MOLT_URL must start with http:// or https://.');
  if (!MOLT_TOKEN)
    throw new Refusal("MOLT_URL is set, but MOLT_TOKEN is not. Set it to one of that server's tokens.");
  return {
    baseUrl: MOLT_URL.replace(/\/+$/, ''),
    token: MOLT_TOKEN,
    place: 'remote',
    joined: true,
    release() {},
  };
}

async function localServer(data: DataFolder, environment: Environment): Promise<Held> {
  // The folder's holder may be starting or stopping, so try both ways until one works.
  for (const until = Date.now() + JOIN_WAIT_MS; Date.now() < until; await sleep(50)) {
    const own = await startServer(data, { host: '127.0.0.1', port: 0, environment, temporary: true });
    if (own)
      return {
        baseUrl: own.card.url,
        token: own.card.token,
        place: 'temporary',
        joined: false,
        release: own.stop,
      };

    const card = data.card();
    if (!card) continue;
    const joined = { baseUrl: card.url, token: card.token, joined: true };
    if (!card.leaseUrl) return { ...joined, place: 'local', release() {} };
    const lease = get(card.leaseUrl, { agent: false }).on('error', () => {});
    if (await once(lease, 'response').catch(() => null))
      return { ...joined, place: 'temporary', release: () => void lease.destroy() };
  }
  throw new Refusal(
    `Another Molt holds ${data.path} but does not answer. Stop it, or choose another folder with --data.`,
  );
}

/** Says what is amiss in the server's settings, and which of this command's settings it lacks. */
export async function reviewSettings(server: Server, usesDefaultModel: boolean): Promise<ServerStatus> {
  const status = await request<ServerStatus>(server, 'GET', '/api/status');
  if (status.agent || !usesDefaultModel) status.notices.forEach(warn);
  if (!server.joined) return status;

  const lacking = Object.entries(settingDigests(server.environment))
    .filter(([name, digest]) => status.settings[name as SettingName] !== digest)
    .map(([name]) => name as SettingName);
  if (lacking.length === 0) return status;
  const these = lacking.length > 1 ? 'them' : 'it';
  const fix =
    server.place === 'remote'
      ? `Set ${these} on that server`
      : `Restart the server with ${these} set, or use another folder with --data`;
  const message = `${lacking.join(', ')}: set here, but the server at ${server.baseUrl} is running without ${these} or with another value, and runs use the server's settings. ${fix}.`;
  if (usesDefaultModel && lacking.some((name) => CHOOSE_THE_MODEL.includes(name))) throw new Refusal(message);
  warn(message);
  return status;
}

/** How to get to a page of the server: its link if that will last, and the command that signs in to it. */
export function pointTo(server: Server, path: string, id: string): string[] {
  const command = `${server.openCommand} ${id}`;
  if (server.place === 'temporary') return [`Open it with: ${command}`];
  return [
    `${server.environment.MOLT_PUBLIC_URL?.replace(/\/+$/, '') || server.baseUrl}${path}`,
    `Not signed in? Run: ${command}`,
  ];
}
