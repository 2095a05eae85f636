import Papa from 'papaparse';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { LIMITS } from '#core/limits.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { followSuite, startSuite } from '#suite/client.ts';
import type { SuiteReport } from '#suite/types.ts';
import type { SuiteRequest } from '#suite/request.ts';
import { invited } from '../support/people.ts';
import { ADMIN_TOKEN, serve, type Molt } from '../support/molt.ts';
import { DOUBLE, DOUBLE_FILE } from '../support/scenarios.ts';
import { model, named, PRICED, startModels } from './models.ts';

let models: Awaited<ReturnType<typeof startModels>>;
let app: Molt;

const connection = () => ({ baseUrl: app.url, token: ADMIN_TOKEN });
const start = (suite: SuiteRequest) => startSuite(connection(), suite);
const report = (id: string): Promise<SuiteReport> => app.json('GET', `/api/suites/${id}`);
const ended = (id: string) => followSuite(connection(), id, () => {}).then(() => report(id));
const run = async (suite: SuiteRequest) => ended(await start(suite));
const runsOf = async (id: string) => (await app.json('GET', `/api/runs?suite=${id}`)).runs;
const reasons = ({ trials }: SuiteReport) => trials.map(({ result }) => result?.reason);
const never = () => new Promise(() => {});
const WAIT = { timeout: 40_000 };

beforeAll(async () => {
  models = await startModels();
  app = await serve(models.env);
});
afterAll(() => Promise.all([app.stop(), models.close()]));
beforeEach(() => {
  models.control.down.clear();
  models.control.before = () => {};
  models.requests.length = 0;
});

test('by default every contender meets the same seeds and faults, and is scored apart', async () => {
  const scenarios = [{ ...named('a'), fault: 'any', start: 'build' }];
  const contenders = [model('good'), model('quitter')];
  const result = await run({ scenarios, contenders, repeat: 2 });
  expect(result).toMatchObject({ status: 'ended', total: 4, healed: 2, failed: 2, errors: 0, costUsd: null });
  expect(result.contenders).toMatchObject([
    { healRate: 1, meanAttempts: 1, overfitRate: 0, usage: { inputTokens: 400, outputTokens: 80 } },
    { healRate: 0, costPerHealUsd: null, pass: [{ any: 0 }, { k: 2, all: 0 }] },
  ]);
  const receipts = await Promise.all(
    result.trials.map(({ runId }) => app.json('GET', `/receipts/${runId}.json`)),
  );
  const [good, quitter, goodAgain, quitterAgain] = receipts.map(({ seed, sources }) => [
    seed,
    sources.faulted,
  ]);
  expect([quitter, quitterAgain]).toEqual([good, goodAgain]);
  expect(receipts).toMatchObject(
    receipts.map(() => ({ conversation: 'fresh', scenario: { start: 'reference' } })),
  );
  expect(result.pairs).toMatchObject([{ difference: 1, better: null, aBetterOn: ['a'] }]);
  expect(good![0]).not.toBe(goodAgain![0]);
  expect((await app.json('GET', '/api/suites')).suites[0]).toMatchObject({
    id: result.id,
    status: 'ended',
    healed: 2,
    scores: [
      { healed: 2, failed: 0 },
      { healed: 0, failed: 2 },
    ],
  });

  const estimate = await app.json('POST', '/api/suites/estimate', { scenarios: 10, repeat: 3, contenders });
  expect(estimate).toMatchObject({
    runs: 60,
    costUsd: null,
    contenders: [{ tokens: 30 * 240, pastRuns: 2 }, {}],
  });
});

test('a scenario is built when it has no reference, or when the suite asks for builds', async () => {
  const built = { ...named('built'), fault: 'any', start: 'build' };
  const scenarios = [built, { ...built, name: 'bare', reference: undefined }];
  const starts = async (suite: SuiteRequest) => {
    const { trials } = await run({ scenarios, ...suite });
    const receipts = await Promise.all(trials.map(({ runId }) => app.json('GET', `/receipts/${runId}.json`)));
    return receipts.map(({ scenario, conversation }) => `${scenario.start} ${conversation}`);
  };
  expect(await starts({})).toEqual(['reference fresh', 'build fresh']);
  expect(await starts({ start: 'build', conversation: 'kept' })).toEqual(['build kept', 'build kept']);
  await expect(start({ scenarios, start: 'reference' })).rejects.toThrow(/bare: It has no reference/);
});

test('two prompts on one model are two contenders, and a shared report holds only their digests', async () => {
  const contenders = ['Be terse.', 'Be thorough.'].map((systemPrompt, index) => ({
    label: `p${index}`,
    systemPrompt,
  }));
  const { id, pairs } = await run({ scenarios: [named('a')], contenders, concurrency: 1 });
  expect(pairs).toMatchObject([{ a: 'p0', b: 'p1', difference: 0 }]);
  expect(models.requests.map(({ body }) => /Be \w+\./.exec(body.messages[0]!.content)?.[0])).toEqual([
    ...['Be terse.', 'Be terse.', 'Be thorough.', 'Be thorough.'],
  ]);
  await app.json('PUT', `/api/suites/${id}/share`);
  const shared = await (await fetch(`${app.url}/suites/${id}.json`)).text();
  expect(shared).not.toContain('Be terse');
  expect(JSON.parse(shared).contenders[0].promptDigest).toBe(sha256('Be terse.'));
});

test('admins save contenders, and members run them without ever seeing a command', async () => {
  const member = await invited(app, 'picker');
  const agentCommand = `KEY=made-up-secret; echo '${DOUBLE.trim()}' > ${DOUBLE_FILE}`;
  const path = '/api/admin/contenders/our agent';
  expect(await member.status('PUT', path, { agentCommand })).toBe(403);
  expect((await app.api('PUT', path, { agent: 'command' })).status).toBe(400);
  await app.json('PUT', path, { agent: 'command', agentCommand });
  const offered = await member.json('GET', '/api/contenders');
  expect(offered.contenders).toEqual([
    { name: 'our agent', agent: 'command', commandDigest: sha256(agentCommand) },
  ]);

  const saved = { saved: 'our agent' };
  const receipt = await member.json('POST', '/api/runs?wait=1', { scenario: named('a'), ...saved });
  expect(receipt).toMatchObject({ verdict: 'HEALED', agent: { name: 'command', label: 'our agent' } });
  expect(await member.status('POST', '/api/runs', { scenario: named('a'), ...saved, model: 'other' })).toBe(
    400,
  );

  const { id } = await member.json('POST', '/api/suites', {
    scenarios: [named('a')],
    contenders: [saved],
    draft: true,
  });
  await app.json('DELETE', path);
  await member.json('POST', `/api/suites/${id}/start`);
  expect((await ended(id)).contenders).toMatchObject([{ label: 'our agent', healed: 1 }]);
  await expect(start({ scenarios: [named('a')], contenders: [saved] })).rejects.toThrow(
    /No contender is saved/,
  );

  const pages = [`/api/suites/${id}`, `/api/suites/${id}?format=csv`, `/suites/${id}`, '/api/admin/audit'];
  for (const page of [...pages, `/receipts/${receipt.id}.json`, `/api/runs/${receipt.id}/input`])
    expect(await (await app.api('GET', page)).text(), page).not.toContain('made-up-secret');
});

test('a retry runs only the ERROR runs, and the report keeps them', async () => {
  models.control.down.add('flaky');
  const first = await run({ scenarios: [named('a')], contenders: [model('quitter'), model('flaky')] });
  expect(reasons(first)).toEqual(['gave_up', 'model_unavailable']);
  expect(first.contenders[1]).toMatchObject({ errors: 1, healRate: null, interval: null });

  models.control.down.clear();
  await app.json('POST', `/api/suites/${first.id}/retry`);
  const second = await ended(first.id);
  expect(second.trials).toMatchObject([
    first.trials[0]!,
    {
      seed: first.trials[1]!.seed,
      result: { verdict: 'HEALED' },
      retried: [{ runId: first.trials[1]!.runId }],
    },
  ]);
  expect(second.history.map(({ type }) => type)).toEqual(['started', 'ended', 'retried', 'ended']);
  expect((await app.api('POST', `/api/suites/${first.id}/retry`)).status).toBe(409);
});

test("the CSV has a row for a run that a retry replaced, so its costs add up to the report's", async () => {
  const { down } = models.control;
  models.control.before = ({ body }) => body.messages.at(-1)?.role === 'tool' && down.add(body.model);
  const scenarios = [{ ...named('a'), fault: 'any', start: 'build' }];
  const first = await run({ scenarios, contenders: [PRICED], start: 'build' });
  expect(first).toMatchObject({ errors: 1, costUsd: expect.toSatisfy((usd: number) => usd > 0) });
  models.control.before = () => down.clear();
  await app.json('POST', `/api/suites/${first.id}/retry`);
  const { costUsd } = await ended(first.id);
  const csv = await (await app.api('GET', `/api/suites/${first.id}?format=csv`)).text();
  const { data } = Papa.parse<{ cost_usd: number }>(csv, {
    header: true,
    skipEmptyLines: true,
    dynamicTyping: true,
  });
  expect(data).toMatchObject([
    { verdict: 'ERROR', replaced: true },
    { verdict: 'HEALED', replaced: false },
  ]);
  expect(data[0]!.cost_usd + data[1]!.cost_usd).toBeCloseTo(costUsd!, 9);
});

test('no more runs go at once than asked, and cancelling ends them and starts no other', async () => {
  models.control.before = never;
  const id = await start({ scenarios: [named('a')], repeat: 5, concurrency: 2 });
  await expect.poll(() => models.requests.length, WAIT).toBe(2);
  await app.json('POST', `/api/suites/${id}/cancel`);
  const result = await report(id);
  expect(result).toMatchObject({
    status: 'ended',
    errors: 5,
    history: [{}, { type: 'cancelled', runs: 5 }, {}],
  });
  expect(await runsOf(id)).toMatchObject([{ reason: 'cancelled' }, { reason: 'cancelled' }]);
});

test('a cap with no room for a request stops the suite before it spends, and a retry needs a higher one', async () => {
  const suite = { scenarios: [named('a')], repeat: 3, concurrency: 1, maxCostUsd: 1e-9 };
  await expect(start(suite)).rejects.toThrow(/price of openai-compatible\/scripted is unknown/);

  const capped = await run({ ...suite, contenders: [PRICED] });
  expect(reasons(capped)).toEqual(['spending_cap', 'spending_cap', 'spending_cap']);
  expect(await runsOf(capped.id)).toHaveLength(1);
  expect([capped.costUsd, models.requests]).toEqual([0, []]);
  expect((await app.api('POST', `/api/suites/${capped.id}/retry`)).status).toBe(409);

  await app.json('POST', `/api/suites/${capped.id}/retry?maxCostUsd=5`);
  const { healed, costUsd, trials, contenders } = await ended(capped.id);
  expect(healed).toBe(3);
  expect(costUsd).toBeCloseTo(capped.costUsd! + 3 * trials[0]!.result!.usage.costUsd!, 10);
  expect(contenders[0]?.costPerHealUsd).toBeCloseTo(costUsd! / 3, 10);
});

test('sharing opens the report alone unless receipts are asked for, and totals outlive the runs', async () => {
  const { id, trials, contenders } = await run({ scenarios: [named('a')] });
  const receipt = `/receipts/${trials[0]!.runId}.json`;
  const statuses = () =>
    Promise.all([`/suites/${id}.json`, receipt].map(async (path) => (await fetch(app.url + path)).status));
  expect(await statuses()).toEqual([401, 401]);

  await app.json('PUT', `/api/suites/${id}/share`);
  expect(await statuses()).toEqual([200, 401]);
  for (const path of [`/suites/${id}`, `/suites/${id}.json`]) {
    const text = await (await fetch(app.url + path)).text();
    expect(text).toContain('openai-compatible/scripted');
    for (const secret of ['48151', 'n * 2', 'twice n', trials[0]!.runId!]) expect(text).not.toContain(secret);
  }
  expect(
    (
      await fetch(`${app.url}/api/suites/${id}/cancel`, {
        method: 'POST',
        body: new Blob([], { type: 'application/json' }),
      })
    ).status,
  ).toBe(401);

  await app.json('PUT', `/api/suites/${id}/share?receipts=true`);
  expect(await statuses()).toEqual([200, 200]);
  await app.json('DELETE', `/api/suites/${id}/share`);
  expect(await statuses()).toEqual([401, 401]);

  await app.json('DELETE', `/api/runs/${trials[0]!.runId}`);
  const result = { verdict: 'HEALED', message: 'The run was deleted.' };
  expect(await report(id)).toMatchObject({ healed: 1, contenders, trials: [{ runId: null, result }] });
  await app.json('DELETE', `/api/suites/${id}`);
  expect((await app.api('GET', `/api/suites/${id}`)).status).toBe(404);
});

test('a suite that shares its receipts opens new ones, but never one that was unshared', async () => {
  models.control.down.add('flaky');
  const { id, trials } = await run({ scenarios: [named('a')], contenders: [model('good'), model('flaky')] });
  await app.json('PUT', `/api/suites/${id}/share?receipts=true`);
  await app.json('DELETE', `/api/runs/${trials[0]!.runId}/share`);
  models.control.down.clear();
  await app.json('POST', `/api/suites/${id}/retry`, {});
  const replies = (await ended(id)).trials.map(({ runId }) => fetch(`${app.url}/receipts/${runId}.json`));
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([401, 200]);
});

test('members see every suite, but only its owner or an admin changes it', async () => {
  const [owner, other] = [await invited(app, 'owner'), await invited(app, 'other')];
  const { id } = await owner.json('POST', '/api/suites', { scenarios: [named('a')], draft: true });
  const path = `/api/suites/${id}`;
  expect(await other.status('GET', path)).toBe(200);
  const changes = [
    'POST /scenarios',
    'POST /start',
    'POST /cancel',
    'POST /retry',
    'PUT /share',
    'DELETE /share',
  ];
  for (const [method = '', tail = ''] of [...changes, 'DELETE'].map((change) => change.split(' ')))
    expect(await other.status(method, path + tail), `${method} ${tail}`).toBe(403);
  expect(await owner.status('PUT', `${path}/share`)).toBe(200);
  expect((await app.api('DELETE', path)).status).toBe(200);
});

test('an upload replaces no saved scenario unasked', async () => {
  const upload = (prompt: string, replace = false) =>
    app.json('POST', '/api/import', {
      kind: 'scenario',
      text: JSON.stringify({ ...named('mine'), prompt }),
      replace,
    });
  expect((await upload('first')).saved).toMatchObject([{ name: 'mine', version: 1 }]);
  expect(await upload('second')).toMatchObject({ saved: [], skipped: [{ task: 'mine' }] });
  expect((await upload('second', true)).saved).toMatchObject([{ version: 2 }]);
});

test('a suite that cannot run is refused whole, with the cause, and is not listed', async () => {
  const before = await app.json('GET', '/api/suites');
  const unbuilt = { name: 'bare', prompt: 'x', fixtures: [{ args: [], expect: 1 }] };
  const refusals: [SuiteRequest, RegExp][] = [
    [{ scenarios: [] }, /at least one scenario/],
    [{ scenarios: [named('a'), named('a')] }, /a: Two scenarios have this name/],
    [{ scenarios: ['wordcount', 'nowhere'] }, /scenarios\[1\]: No scenario is named/],
    [{ scenarios: [unbuilt], contenders: [{ agent: 'baseline' }] }, /bare: The baseline agent cannot build/],
    [{ scenarios: ['wordcount'], contenders: [{ model: 'anthropic/any' }] }, /ANTHROPIC_API_KEY/],
    [{ scenarios: ['wordcount'], contenders: [{}, model('scripted')] }, /listed twice/],
    [{ scenarios: Array.from({ length: 201 }, (_, n) => named(`n${n}`)), repeat: 100 }, /20000 at most/],
  ];
  for (const [suite, message] of refusals) await expect(start(suite)).rejects.toThrow(message);
  expect(await app.json('GET', '/api/suites')).toEqual(before);
  expect(models.requests).toEqual([]);
});

test('scenarios that exceed a request, and one that exceeds a row, all arrive', async () => {
  const padded = (name: string, chars: number) => ({
    ...named(name),
    fixtures: [
      ...named(name).fixtures,
      ...[1, 2, 3].map((n) => ({ args: [n, 'x'.repeat(chars)], expect: 2 * n, hidden: true })),
    ],
  });
  const scenarios = [
    padded('large', 700_000),
    ...Array.from({ length: 250 }, (_, n) => padded(`s${n}`, 9_000)),
  ];
  expect(JSON.stringify(scenarios).length).toBeGreaterThan(LIMITS.requestBytes);
  const id = await start({ scenarios, concurrency: 1 });
  await expect.poll(async () => (await report(id)).trials[0]?.result?.verdict, WAIT).toBe('HEALED');
  await app.json('POST', `/api/suites/${id}/cancel`);
  expect((await report(id)).scenarios.map(({ name }) => name)).toEqual(scenarios.map(({ name }) => name));
});

test('after the server is killed, the suite goes on by itself and repeats no finished run', async () => {
  models.control.before = () => models.requests.length > 2 && never();
  const id = await start({ scenarios: [named('a'), named('b'), named('c')], concurrency: 1 });
  await expect.poll(() => models.requests.length, WAIT).toBe(3);
  const before = await report(id);
  expect(before).toMatchObject({ status: 'running', healed: 1, running: 1, remainingMs: expect.any(Number) });

  await app.stop('SIGKILL');
  models.control.before = () => {};
  app = await serve(models.env, { cwd: app.cwd });
  const after = await ended(id);
  expect(after.healed).toBe(3);
  expect(after.trials).toMatchObject([before.trials[0]!, { runId: before.trials[1]!.runId }, {}]);
  expect(await runsOf(id)).toHaveLength(3);
  expect(models.requests).toHaveLength(7);
});
