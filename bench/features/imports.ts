import assert from 'node:assert/strict';
import { showCall, showValue } from '#core/text/describe.ts';
import type { UploadResult } from '#import/upload.ts';
import type { Task } from '../support/tasks.ts';
import type { Browser } from './browser.ts';
import type { Feature, Sample } from './feature.ts';
import { FIXTURES, saved } from './healing.ts';

/** Generated tasks in HumanEvalPack's format. */
function humanEvalPackOf({ count, newTask }: Sample): string {
  const lines = Array.from({ length: count }, () => {
    const { name, export: entry_point, reference, fault, fixtures } = newTask('small');
    const bodyOf = (source: string): string => source.slice(source.indexOf('\n'));
    return JSON.stringify({
      task_id: `JavaScript/${name}`,
      entry_point,
      prompt: reference.slice('export '.length, reference.indexOf('\n')),
      canonical_solution: bodyOf(reference),
      buggy_solution: bodyOf(fault.source),
      test: fixtures
        .map(({ args, expect }) => `console.assert(${showCall(entry_point, args)} === ${showValue(expect)});`)
        .join('\n'),
    });
  });
  return lines.join('\n');
}

const exercismOf = ({ name, export: property, fixtures }: Task): string =>
  JSON.stringify({
    exercise: name,
    cases: fixtures.map(({ args: [items, limit], expect }, at) => ({
      description: `case ${at}`,
      property,
      input: { items, limit },
      expected: expect,
    })),
  });

/** A task with only its first fixture, and the others as CSV. */
function withCsv({ fixtures, ...task }: Task): { task: Task; csv: string } {
  const rows = fixtures.slice(1).map(({ args, expect }) => `"${JSON.stringify(args)}",${showValue(expect)}`);
  return { task: { ...task, fixtures: fixtures.slice(0, 1) }, csv: ['args,expect', ...rows].join('\n') };
}

/** Gives the number of fixtures in each scenario that was saved. */
async function upload(http: Sample['http'], fields: object): Promise<number[]> {
  const { saved, skipped } = await http<UploadResult>('POST', '/api/import', fields);
  assert.deepEqual(skipped, []);
  return saved.map(({ fixtures }) => fixtures);
}

/** Fills in the form, and gives the work of sending it. */
async function chooseFile(
  { page, visit, press }: Browser,
  kind: string,
  text: string,
  scenarios = 1,
): Promise<() => Promise<void>> {
  await visit('/import');
  await page.locator(`[name=kind][value=${kind}]`).check();
  await page
    .locator('[name=files]')
    .setInputFiles({ name: 'upload.txt', mimeType: 'text/plain', buffer: Buffer.from(text) });
  if (kind !== 'fixtures') await page.locator('[name=replace]').check();
  return () => press('Import', new RegExp(`Imported ${scenarios} scenarios?, skipped 0`));
}

export const IMPORTS: Feature[] = [
  {
    name: 'Import HumanEvalPack',
    sizes: { small: 2, large: 50, of: 'tasks' },
    http(http, sample) {
      const text = humanEvalPackOf(sample);
      return async () =>
        assert.equal(
          (await upload(http, { kind: 'humanevalpack', text, replace: true })).length,
          sample.count,
        );
    },
    cli(cli, sample) {
      const run = cli<{ imported: number }>(['import', 'humanevalpack', 'tasks.jsonl', '--out', 'out'], {
        'tasks.jsonl': humanEvalPackOf(sample),
      });
      return async () => assert.equal((await run()).imported, sample.count);
    },
    browser: (browser, sample) => chooseFile(browser, 'humanevalpack', humanEvalPackOf(sample), sample.count),
  },
  {
    name: 'Import Exercism',
    sizes: FIXTURES,
    http(http, { newTask, count }) {
      const text = exercismOf(newTask());
      return async () =>
        assert.deepEqual(await upload(http, { kind: 'exercism', text, replace: true }), [count]);
    },
    cli(cli, { newTask }) {
      const run = cli<{ imported: number }>(['import', 'exercism', 'data.json', '--out', 'out'], {
        'data.json': exercismOf(newTask()),
      });
      return async () => assert.equal((await run()).imported, 1);
    },
    browser: (browser, { newTask }) => chooseFile(browser, 'exercism', exercismOf(newTask())),
  },
  {
    name: 'Add fixtures from CSV',
    sizes: FIXTURES,
    async http(http, sample) {
      const { task, csv } = withCsv(sample.newTask());
      await saved(sample, task);
      return async () =>
        assert.deepEqual(await upload(http, { kind: 'fixtures', text: csv, into: task.name }), [
          sample.count,
        ]);
    },
    cli(cli, { newTask, count }) {
      const { task, csv } = withCsv(newTask());
      const run = cli<{ added: unknown[] }>(['import', 'fixtures', 'rows.csv', '--into', 'task.json'], {
        'rows.csv': csv,
        'task.json': task,
      });
      return async () => assert.equal((await run()).added.length, count - 1);
    },
    async browser(browser, sample) {
      const { task, csv } = withCsv(sample.newTask());
      await saved(sample, task);
      const send = await chooseFile(browser, 'fixtures', csv);
      await browser.page.locator('[name=into]').selectOption(task.name);
      return send;
    },
  },
  {
    name: 'New scenario from a function',
    sizes: FIXTURES,
    cli(cli, { newTask }) {
      const { reference, export: name, fixtures } = newTask();
      const run = cli<{ scenario: Task }>(['new', 'tool.js', '--export', name, '--fixtures', 'calls.json'], {
        'tool.js': reference,
        'calls.json': fixtures.map(({ args }) => ({ args })),
      });
      const answers = (list: Task['fixtures']): unknown[] => list.map(({ expect }) => expect);
      return async () => assert.deepEqual(answers((await run()).scenario.fixtures), answers(fixtures));
    },
  },
];
