import { request, type Connection } from '#client/http.ts';
import { inert } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { ServerStatus } from '#core/api/status.ts';
import { startServer } from '#local/server.ts';
import { dataFolderOf, readEnvironment, type DataOption } from '../environment.ts';
import { MOLT, warn } from '../output.ts';

export interface ServeOptions extends DataOption {
  port: number;
  host: string;
}

/** Where a link leads, and whom it signs in if not the first admin. */
interface LinkOptions {
  next?: string;
  user?: string;
}

export async function signInLink(connection: Connection, { next, user }: LinkOptions = {}): Promise<string> {
  const { url } = await request<{ url: string }>(connection, 'POST', '/api/sign-in-links', { user });
  return next ? `${url}&next=${next}` : url;
}

/** Resolves once the server is up; it then runs until the process is ended. */
export async function serve(options: ServeOptions & LinkOptions): Promise<void> {
  const environment = readEnvironment();
  const data = dataFolderOf(options, environment);
  const server = await startServer(data, {
    host: options.host,
    port: options.port,
    environment,
    temporary: false,
  });
  if (!server) {
    const card = data.card();
    const where = card ? ` (process ${card.pid}, ${card.url})` : '';
    throw new Refusal(
      `Molt is already running on ${data.path}${where}. \`${MOLT} open\` prints a link to it; --data chooses another folder.`,
    );
  }
  const connection = { baseUrl: server.card.url, token: server.card.token };
  const link = await signInLink(connection, options).catch(async (error) => {
    await server.stop();
    throw error;
  });
  console.log(`Molt is running, with its data in ${inert(data.path)}. Ctrl-C stops it.`);
  console.log(`Open this link, which signs you in once:\n\n  ${link}\n`);
  const { agent, notices } = await request<ServerStatus>(connection, 'GET', '/api/status');
  if (agent) console.log(`Default agent: ${inert(agent.label)}`);
  notices.forEach(warn);
}
