import { Refusal } from '#core/errors.ts';
import type { RunEvent } from '#core/receipt/events.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import type { RunRequest } from '#core/api/runs.ts';
import { request, type Connection } from './http.ts';
import { watchRun } from './watch.ts';

/** With the waits between them, about a minute: time enough for a restart or a deploy. */
const MOST_RECONNECTIONS = 25;

/** Node's WebSocket takes headers, which the browser's type does not know. */
type NodeWebSocket = new (url: string, options: { headers: object }) => WebSocket;

export async function startHeal(connection: Connection, run: RunRequest): Promise<string> {
  return (await request<{ id: string }>(connection, 'POST', '/api/runs', run)).id;
}

/** Follows a run to its end, and resolves to its receipt. */
export async function followRun(
  connection: Connection,
  id: string,
  onEvent: (event: RunEvent) => void,
): Promise<Receipt> {
  const ended = await watchRun(connection.baseUrl, id, {
    onEvent,
    retry: (failures) => failures < MOST_RECONNECTIONS,
    connect: (url) =>
      new (WebSocket as unknown as NodeWebSocket)(url, {
        headers: { authorization: `Bearer ${connection.token}` },
      }),
  });
  if (!ended)
    throw new Refusal(`The server went away during run ${id}. The run goes on when it is back.`, 503);
  return request(connection, 'GET', `/receipts/${id}.json`);
}
