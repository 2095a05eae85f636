import assert from 'node:assert/strict';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import type { ScenarioCheck } from '#core/scenario/check.ts';
import type { Verification } from '#subjects/function/proof/finding.ts';
import type { Counts, SuiteReport } from '#suite/types.ts';
import { assertAllHealed, assertHealed, assertScored, heal, readPage, runSuite } from '../support/runs.ts';
import { SIZES, suiteFiles, type Task } from '../support/tasks.ts';
import { endedAs } from './browser.ts';
import type { Feature, Sample } from './feature.ts';

export const FIXTURES = { small: SIZES.small.fixtures, large: SIZES.large.fixtures, of: 'fixtures' };
const SUITE = { small: 2, large: 16, of: 'scenarios' };

export async function saved({ http, newTask }: Sample, task = newTask()): Promise<Task> {
  await http('PUT', `/api/scenarios/${task.name}`, task);
  return task;
}

export const newReceipt = ({ server, newTask, seed }: Sample): Promise<HealReceipt> =>
  heal(server, { scenario: newTask(), seed });

const suiteTasks = ({ count, newTask }: Sample): Task[] =>
  Array.from({ length: count }, () => newTask('small'));

function assertVerified({ ok, findings }: Verification): void {
  assert.ok(ok, JSON.stringify(findings));
}

/** A size's samples read one suite, since making it takes far longer than reading it. */
const suites = new WeakMap<Sample, Promise<SuiteReport>>();

function endedSuite(sample: Sample): Promise<SuiteReport> {
  const suite = suites.get(sample) ?? runSuite(sample.server, suiteTasks(sample), sample.seed);
  suites.set(sample, suite);
  return suite;
}

export const HEALING: Feature[] = [
  {
    name: 'Heal run',
    sizes: FIXTURES,
    usesAgent: true,
    http: (_, sample) => () => newReceipt(sample),
    cli(cli, { newTask, seed }) {
      const run = cli<HealReceipt>(['run', 'task.json', '--seed', String(seed)], { 'task.json': newTask() });
      return () => run().then(assertHealed);
    },
    client:
      (client, { newTask, seed }) =>
      () =>
        client.heal({ scenario: newTask(), seed }).then(assertHealed),
    mcp:
      (mcp, { newTask, seed }) =>
      () =>
        mcp<HealReceipt>('execute', { mode: 'heal', scenario: newTask(), seed }).then(assertHealed),
    async browser({ visit, says, press }, sample) {
      await visit(`/editor?name=${(await saved(sample)).name}`);
      await says(/The fixtures catch/);
      await press('Run…', /Run/);
      return () => press('Start the run', endedAs('HEALED'));
    },
  },
  {
    name: 'Check',
    sizes: FIXTURES,
    http:
      (http, { newTask }) =>
      () =>
        http<ScenarioCheck>('POST', '/api/scenarios/check', { scenario: newTask() }).then(assertScored),
    cli(cli, { newTask }) {
      const check = cli<ScenarioCheck>(['check', 'task.json'], { 'task.json': newTask() });
      return () => check().then(assertScored);
    },
    async browser({ visit, says }, sample) {
      const { name } = await saved(sample);
      return () => visit(`/editor?name=${name}`).then(() => says(/The fixtures catch [1-9]/));
    },
  },
  {
    name: 'Read a receipt',
    sizes: FIXTURES,
    usesAgent: true,
    async http(http, sample) {
      const { id } = await newReceipt(sample);
      return () => http<HealReceipt>('GET', `/receipts/${id}.json`).then(assertHealed);
    },
    async client(client, sample) {
      const { id } = await newReceipt(sample);
      return async () => assertHealed(await client.getReceipt(id));
    },
    async mcp(mcp, sample) {
      const { id } = await newReceipt(sample);
      return () => mcp<HealReceipt>('find', { resultId: id }).then(assertHealed);
    },
    async browser({ visit, says }, sample) {
      const { id } = await newReceipt(sample);
      return () => visit(`/receipts/${id}`).then(() => says(/HEALED/));
    },
  },
  {
    name: 'Verify a receipt',
    sizes: FIXTURES,
    usesAgent: true,
    async http(http, sample) {
      const receipt = await newReceipt(sample);
      return () => http<Verification>('POST', '/api/verify', receipt).then(assertVerified);
    },
    async cli(cli, sample) {
      const verify = cli<Verification>(['verify', 'receipt.json'], {
        'receipt.json': await newReceipt(sample),
      });
      return () => verify().then(assertVerified);
    },
  },
  {
    name: 'Suite',
    sizes: SUITE,
    usesAgent: true,
    http: (_, sample) => () => runSuite(sample.server, suiteTasks(sample), sample.seed),
    cli(cli, sample) {
      const run = cli<Counts>(['suite', 'tasks'], suiteFiles(suiteTasks(sample)));
      return async () => assertAllHealed(await run(), sample.count);
    },
    async browser({ visit, press }, sample) {
      const tasks = await Promise.all(suiteTasks(sample).map((task) => saved(sample, task)));
      await visit(`/suites/new?scenarios=${tasks.map(({ name }) => name).join(',')}`);
      return () => press('Start the suite', new RegExp(`ended[^]*?${sample.count} healed`));
    },
  },
  {
    name: "A suite's report",
    sizes: SUITE,
    usesAgent: true,
    async http(_, sample) {
      const { id } = await endedSuite(sample);
      return () => readPage(sample.server, `/api/suites/${id}?format=junit`, `tests="${sample.count}"`);
    },
    async browser({ visit, says }, sample) {
      const { id } = await endedSuite(sample);
      return () => visit(`/suites/${id}`).then(() => says(new RegExp(`${sample.count} healed`)));
    },
  },
];
