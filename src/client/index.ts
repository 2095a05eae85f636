import type { ChainPayload, GeneratePayload, RunPayload, StepPayload } from '#core/code/request.ts';
import type { Catalog } from '#core/code/catalog.ts';
import type { RunResult, SavedResult } from '#core/code/result.ts';
import { Refusal } from '#core/errors.ts';
import type { RunEvent } from '#core/receipt/events.ts';
import type { HealReceipt, Receipt } from '#core/receipt/receipt.ts';
import type { RunRequest, RunSummary } from '#core/api/runs.ts';
import { request, send, type Connection } from './http.ts';
import { followRun, startHeal } from './runs.ts';

// The package's `molt/client`.

export { Refusal };
export type { Capability } from '#core/code/capabilities.ts';
export type { FailedStep, StepRecord } from '#core/code/result.ts';
export type { Catalog, ChainPayload, GeneratePayload, RunPayload, RunResult, SavedResult, StepPayload };
export type { HealReceipt, Receipt, RunEvent, RunRequest, RunSummary };

const POLL_PAUSE_MS = 250;

export type ClientOptions = Connection;

/** A request that was turned down, so that nothing ran. */
export interface Refused {
  error: string;
  ok?: false;
  resultId?: undefined;
}

/** Lab's methods resolve to the server's JSON whatever the status. The others reject with a Refusal. */
export interface Client {
  runSandbox(payload: RunPayload): Promise<RunResult | Refused>;
  runKv(payload: RunPayload): Promise<RunResult | Refused>;
  runChain(steps: StepPayload[], options?: Omit<ChainPayload, 'steps'>): Promise<RunResult | Refused>;
  runSpawn(payload: RunPayload): Promise<RunResult | Refused>;
  runGenerate(payload: GeneratePayload): Promise<RunResult | Refused>;
  seed(): Promise<{ ok: true; seeded: number } | Refused>;
  getResult(id: string): Promise<SavedResult | Refused>;
  getCatalog(): Promise<Catalog>;
  /** Does a heal run, and resolves to its receipt whatever the verdict. */
  heal(run: RunRequest): Promise<HealReceipt>;
  /** Resolves to the id as soon as the run is accepted. */
  startHeal(run: RunRequest): Promise<string>;
  getRun(id: string): Promise<RunSummary>;
  /** Waits for a run of any kind to end. */
  getReceipt(id: string): Promise<Receipt>;
  /** The same, with each event as it happens. It needs Node's WebSocket, which can send the token. */
  followRun(id: string, onEvent: (event: RunEvent) => void): Promise<Receipt>;
  /** Opens or closes a run's permalink to everyone. */
  share(id: string, shared?: boolean): Promise<void>;
}

function withBody<Payload extends StepPayload>({ code, ...payload }: Payload): Omit<Payload, 'code'> {
  const body = payload.body ?? code;
  if (!body?.trim()) throw new TypeError('A step needs a `body` that is not blank.');
  return { ...payload, body };
}

export function createClient(options: ClientOptions): Client {
  const connection = { ...options, baseUrl: options.baseUrl.replace(/\/+$/, '') };
  const runPath = (id: string): string => `/api/runs/${encodeURIComponent(id)}`;

  async function lab<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const response = await send(connection, method, path, body);
    const text = await response.text();
    try {
      return JSON.parse(text || '{}') as Reply;
    } catch {
      throw new Refusal(
        `${method} ${connection.baseUrl}${path} answered ${response.status}, not with JSON.`,
        response.status,
      );
    }
  }

  const client: Client = {
    runSandbox: (payload) => lab('POST', '/run', withBody(payload)),
    runKv: (payload) => lab('POST', '/run/kv', withBody(payload)),
    runChain: (steps, options) => lab('POST', '/run/chain', { ...options, steps: steps.map(withBody) }),
    runSpawn: (payload) => lab('POST', '/run/spawn', withBody(payload)),
    runGenerate: (payload) => lab('POST', '/run/generate', payload),
    seed: () => lab('POST', '/seed', {}),
    getResult: (id) => lab('GET', `/results/${encodeURIComponent(id)}.json`),
    getCatalog: () => request(connection, 'GET', '/lab/catalog'),
    heal: async (run) => (await client.getReceipt(await client.startHeal(run))) as HealReceipt,
    startHeal: (run) => startHeal(connection, run),
    getRun: (id) => request(connection, 'GET', runPath(id)),
    async getReceipt(id) {
      // One long request would outlast the time that most HTTP clients wait.
      while ((await request<RunSummary>(connection, 'GET', `${runPath(id)}?wait=1`)).status !== 'ended')
        await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE_MS));
      return request(connection, 'GET', `/receipts/${encodeURIComponent(id)}.json`);
    },
    followRun: (id, onEvent) => followRun(connection, id, onEvent),
    share: async (id, shared = true) =>
      void (await request(connection, shared ? 'PUT' : 'DELETE', `${runPath(id)}/share`)),
  };
  return client;
}

/** Lab's names, so that moving to Molt changes only an import. */
export const createLabClient = createClient;
export function fetchLabCatalog(options: ClientOptions): Promise<Catalog> {
  return createClient(options).getCatalog();
}
