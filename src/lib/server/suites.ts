import { env } from 'cloudflare:workers';
import { sum } from 'simple-statistics';
import { mayManage } from '#auth/access.ts';
import { notReadable, type Caller } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { RunRequest } from '#core/api/runs.ts';
import { databaseOf } from '#db/client.ts';
import { findSuite, insertSuite, listSuites, runIdsOf, type SuiteRow } from '#db/suites.ts';
import { checkSize, planSuite, type TakenScenario } from '#suite/plan.ts';
import { reportOf } from '#suite/report.ts';
import type { ParsedSuiteRequest } from '#suite/request.ts';
import type { RefusalData } from '#suite/suite-object.ts';
import type { Result, SuitePage, SuiteRecord, SuiteReport, SuiteSummary } from '#suite/types.ts';
import { resolveScenario } from './scenarios.ts';

interface Asking {
  params: { id: string };
  locals: App.Locals;
}

export const noSuchSuite = (): Refusal => new Refusal('There is no such suite.', 404);

function summaryOf(row: SuiteRow): SuiteSummary {
  const { id, name, status, contenders, total, healed, failed, errors, costUsd } = row;
  const scores = row.scores ?? [];
  return {
    ...{ id, name, status, contenders, total, healed, failed, errors, costUsd },
    scores: scores.map(({ healed, failed }) => ({ healed, failed })),
    unreportedRequests: sum(scores.map(({ unreportedRequests }) => unreportedRequests)),
    shared: row.sharing !== 'private',
    createdAt: new Date(row.createdAt).toISOString(),
  };
}

/** A suite that was listed before rows held scores is asked for them, once. */
export async function suitePage(cursor?: string): Promise<SuitePage> {
  let page = await listSuites(databaseOf(env), cursor);
  const unscored = page.suites.filter(({ scores }) => scores === null);
  if (unscored.length > 0) {
    await Promise.all(unscored.map(({ id }) => env.SUITE.getByName(id).list()));
    page = await listSuites(databaseOf(env), cursor);
  }
  return { ...page, suites: page.suites.map(summaryOf) };
}

export async function readableSuite(id: string, caller: Caller | null): Promise<SuiteRow> {
  const suite = await findSuite(databaseOf(env), id);
  if (suite && (caller || suite.sharing !== 'private')) return suite;
  throw notReadable('suite', caller);
}

/** The Durable Object of a suite that the caller may change. */
export async function managedSuite({
  params,
  locals,
}: Asking): Promise<ReturnType<Env['SUITE']['getByName']>> {
  if (!mayManage(await readableSuite(params.id, locals.caller), locals.caller))
    throw new Refusal("Only the suite's owner or an admin may do this.", 403);
  return env.SUITE.getByName(params.id);
}

export async function orRefuse(answer: Promise<RefusalData>): Promise<void> {
  const refused = await answer;
  if (refused) throw new Refusal(refused.message, refused.status);
}

/** The report, linking only to runs that the caller can open. A visitor gets verdicts and figures, but no run's message. */
export async function readReport({ id }: SuiteRow, caller: Caller | null): Promise<SuiteReport> {
  const json = await env.SUITE.getByName(id).record();
  if (json === null) throw noSuchSuite();
  const record = JSON.parse(json) as SuiteRecord;
  const readable = await runIdsOf(databaseOf(env), id, !caller);
  const link = (runId: string | null): string | null => (runId && readable.has(runId) ? runId : null);
  const shown = (result: Result): Result => (caller ? result : { ...result, message: '' });
  return reportOf({
    ...record,
    scenarios: record.scenarios.map((scenario) => (caller ? scenario : { ...scenario, digest: null })),
    trials: record.trials.map((trial) => ({
      ...trial,
      runId: link(trial.runId),
      result: trial.result && shown(trial.result),
      retried: trial.retried.map((result) => ({ ...shown(result), runId: link(result.runId) })),
    })),
  });
}

/** Scenarios cross to the Durable Object in pieces of about this size, far below the limit of one call. */
const PIECE_CHARS = 2_000_000;

export async function addScenarios(id: string, scenarios: RunRequest['scenario'][]): Promise<void> {
  let piece: string[] = [];
  let chars = 0;
  for (const [index, given] of scenarios.entries()) {
    const entry: TakenScenario = await resolveScenario(given).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`scenarios[${index}]: ${error.message}`, error.status, error.problems);
    });
    const json = JSON.stringify(entry);
    piece.push(json);
    chars += json.length;
    if (chars < PIECE_CHARS && index < scenarios.length - 1) continue;
    await orRefuse(env.SUITE.getByName(id).add(`[${piece.join()}]`));
    [piece, chars] = [[], 0];
  }
}

/** A suite that is refused leaves nothing behind. */
export async function createSuite(request: ParsedSuiteRequest, ownerId: string | null): Promise<string> {
  checkSize(request.scenarios.length, request.contenders.length, request.repeat);
  const [plan, privatePlan] = await planSuite(env, request);
  const id = randomId();
  const suite = env.SUITE.getByName(id);
  await suite.create({ id, ownerId, plan }, privatePlan);
  try {
    const contenders = plan.contenders.map(({ label }) => label);
    const row = { id, name: plan.name, ownerId, contenders, createdAt: Date.now(), status: 'draft' } as const;
    await insertSuite(databaseOf(env), row);
    await addScenarios(id, request.scenarios);
    if (!request.draft) await orRefuse(suite.start());
    return id;
  } catch (error) {
    await suite.erase();
    throw error;
  }
}
