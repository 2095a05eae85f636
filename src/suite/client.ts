import { request, type Connection } from '#client/http.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { SuiteRequest } from './request.ts';
import type { Progress } from './types.ts';

const BATCH_BYTES = LIMITS.requestBytes / 4;
const BATCH_SCENARIOS = 200;
/** About a minute: time enough for a restart or a deploy. */
const MOST_RECONNECTIONS = 60;

function batchesOf<Item>(items: Item[]): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const bytes = new TextEncoder().encode(JSON.stringify(item)).length;
    if (bytes > room || batches.at(-1)?.length === BATCH_SCENARIOS) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(item);
    room -= bytes;
  }
  return batches;
}

/** Sends a suite in as many requests as its scenarios need. Nothing runs unless all were accepted. */
export async function startSuite(connection: Connection, suite: SuiteRequest): Promise<string> {
  const [scenarios, ...more] = batchesOf(suite.scenarios ?? []);
  const draft = more.length > 0;
  const { id } = await request<{ id: string }>(connection, 'POST', '/api/suites', {
    ...suite,
    scenarios,
    draft,
  });
  for (const scenarios of more)
    await request(connection, 'POST', `/api/suites/${id}/scenarios`, { scenarios });
  if (draft) await request(connection, 'POST', `/api/suites/${id}/start`);
  return id;
}

/** Reports progress about once a second, and resolves as soon as the suite has ended. */
export async function followSuite(
  connection: Connection,
  id: string,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  for (let failures = 0; ;) {
    try {
      const progress = await request<Progress>(connection, 'GET', `/api/suites/${id}/progress`);
      failures = 0;
      onProgress(progress);
      if (progress.status !== 'running') return;
    } catch (error) {
      if (!(error instanceof Refusal) || error.status < 500) throw error;
      if (++failures > MOST_RECONNECTIONS)
        throw new Refusal(`The server went away during suite ${id}. The suite goes on when it is back.`, 503);
      await new Promise((resolve) => setTimeout(resolve, 1_000));
    }
  }
}
