import { expect, test } from 'vitest';
import { LIMITS } from '#core/limits.ts';
import type { ModelRequest } from '../support/model-server.ts';
import { FILE, FOLDER, startRun } from './harness.ts';

const WRONG = 'export function double(n) {\n  return n * 3;\n}\n';
const write = (path: string, content = 'x') => ({ name: 'write', args: { path, content } });
const toolNames = ({ body }: ModelRequest) => body.tools!.map((tool) => tool.function.name);

test('pi reads, edits by anchor and verifies, and is refused the same anchor twice', async () => {
  let edit: object;
  const failure = { index: 0, args: [2], expected: { expect: 4 }, actual: { status: 'returned', value: 6 } };
  const run = await startRun(
    ({ body }, index) => {
      if (index === 0) return [{ name: 'verify' }, { name: 'read', args: { path: FILE } }];
      edit ??= { start: /^2#\w{10}/m.exec(body.messages.at(-1)!.content)![0], text: '  return n * 2;' };
      if (index === 1) return { name: 'edit', args: { path: FILE, edits: [edit] } };
      return index === 2 ? [{ name: 'edit', args: { path: FILE, ...edit } }, { name: 'verify' }] : 'Fixed.';
    },
    {
      source: WRONG,
      answer: (question) =>
        JSON.stringify(question).includes('* 2')
          ? [{ total: 1, failed: [], failures: [] }]
          : [{ total: 1, failed: [0], failures: [failure] }],
    },
  );
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: WRONG.replace('3', '2') });
  expect(run.results().map(({ text }) => text)).toEqual([
    'Failed 1 of 1 visible fixture:\n- double(2) returned 6; expected 4',
    expect.stringMatching(/^1#[0-9a-f]{10}\|export function/),
    expect.stringMatching(/2#[0-9a-f]{10}\| {2}return n \* 2/),
    expect.stringContaining('stale'),
    'Passed 1 of 1 visible fixture.',
  ]);
});

test('a run can choose search and replace, and go without verify', async () => {
  const run = await startRun(
    [
      { name: 'read', args: { path: FILE } },
      { name: 'edit', args: { path: FILE, edits: '[{"find":"* 3","replace":"* 2"}]' } },
      { name: 'verify' },
    ],
    { source: WRONG, setup: { editFormat: 'replace' }, work: { verify: false } },
  );
  expect((await run.prompt()).source).toBe(WRONG.replace('3', '2'));
  expect(run.results()).toMatchObject([{ text: WRONG.trimEnd() }, { ok: true }, { ok: false }]);
  expect(JSON.stringify(run.requests[0]!.body)).not.toMatch(/verify|anchor/i);
});

test('the system prompt, the tools and earlier messages never change, whatever the agent writes', async () => {
  const run = await startRun([
    write(FILE, WRONG),
    write(`${FOLDER}/helper.ts`, 'export const help = () => 1'),
    'Done.',
  ]);
  await run.prompt();
  await run.place(WRONG);
  await run.prompt('Repair it.');
  const bodies = run.requests.map(({ body }) => body);
  expect(bodies).toHaveLength(4);
  for (const [at, { tools, messages }] of bodies.slice(1).entries()) {
    expect(tools).toEqual(bodies[0]!.tools);
    expect(messages.slice(0, bodies[at]!.messages.length)).toEqual(bodies[at]!.messages);
  }
});

test("a contender's system prompt follows pi's own", async () => {
  const run = await startRun([], { setup: { systemPrompt: 'Be brief.' } });
  await run.prompt();
  expect(run.requests[0]!.body.messages[0]!.content).toMatch(/^You write[^]*\n\nBe brief\.$/);
});

test('a long file is read in pieces', async () => {
  const source = Array.from({ length: 3_000 }, (_, at) => `// line ${at + 1}`).join('\n');
  const run = await startRun(
    [[{}, { offset: 2_999, limit: 1 }].map((part) => ({ name: 'read', args: { path: FILE, ...part } }))],
    { source },
  );
  await run.prompt();
  expect(run.results()[1]!.text).toMatch(/^2999#\w{10}\|\/\/ line 2999$/);
  expect(run.requests[1]!.body.messages.at(-2)!.content).toMatch(/line (\d+)\n\[Cut after line \1 of 3000/);
});

test('the system prompt and tools are short, and each request extends the one before', async () => {
  const run = await startRun([write(FILE, WRONG)], { source: WRONG });
  await run.prompt();
  const [first, second] = run.requests.map(({ body }) => body);
  expect(toolNames(run.requests[0]!)).toEqual([
    'read',
    'write',
    'edit',
    'verify',
    'call',
    'list_tools',
    'give_up',
  ]);
  // At three characters a token, which is on the safe side.
  expect(JSON.stringify([first!.messages[0], first!.tools]).length).toBeLessThan(3000);
  expect(second!.tools).toEqual(first!.tools);
  expect(second!.messages.slice(0, 2)).toEqual(first!.messages);
});

test("the agent's functions are listed and run through the referee, never in the runner", async () => {
  const helper = 'process.exit(1);\nexport const read = (text: string) => text;\nexport const LIMIT = 3;';
  const run = await startRun(
    [
      write(`${FOLDER}/helper.ts`, helper),
      [
        { name: 'list_tools' },
        { name: 'call', args: { name: 'read', args: ['a'] } },
        { name: 'call', args: { name: 'double', args: [2] } },
      ],
    ],
    { source: WRONG, answer: () => ({ outcome: { status: 'returned', value: 6 }, logs: 'hello' }) },
  );
  await run.prompt();
  expect(run.messages.filter(({ type }) => type === 'call')).toMatchObject([
    { source: helper, exportName: 'read', args: ['a'] },
    { source: WRONG, exportName: 'double', args: [2] },
  ]);
  expect(run.results()[1]!.text).toMatch(/^- double.*\n- read.*helper.ts$/);
  expect(run.results()[3]!.text).toBe('double(2) returned 6\nIt logged: hello');
});

test('the tool-call cap counts unknown tools, holds within one reply, and starts anew each turn', async () => {
  const run = await startRun(() => [{ name: 'bash' }, { name: 'list_tools' }], {
    setup: { maxToolCalls: 5 },
  });
  expect((await run.prompt()).end).toBe('tool_cap');
  expect(run.results()).toHaveLength(5);
  await run.prompt();
  expect(run.results()).toHaveLength(10);
});

test('giving up ends the turn there and then', async () => {
  const run = await startRun([[{ name: 'give_up', args: { reason: 'Too hard.' } }, write(FILE)]]);
  expect(await run.prompt()).toEqual({ end: 'gave_up', detail: 'Too hard.', source: null });
  expect(run.requests).toHaveLength(1);
});

test('bad and oversized calls are refused to the model, and the runner stays within its protocol', async () => {
  const huge = 'x'.repeat(LIMITS.sourceChars + 1);
  const calls = [
    write('package.json'),
    write(`${FOLDER}/../../escape.ts`),
    write(`${FOLDER}/a\0b`),
    write(FOLDER),
    write(FILE, huge),
    { name: 'read', args: { path: '../runner.mjs' } },
    { name: 'read', args: { path: '.' } },
    { name: 'verify' },
    { name: 'verify', args: { candidates: [huge] } },
    { name: 'verify', args: { candidates: Array(LIMITS.candidatesPerBatch + 1).fill('') } },
    { name: 'verify', args: { candidates: ['refused'] } },
    { name: 'call', args: `{"name":"double","args":${'['.repeat(5000)}${']'.repeat(5000)}}` },
    { name: 'call', args: { name: 'double', n: 2 } },
    { name: 'call', args: { name: 'triple' } },
    { name: 'edit', args: { path: FILE, edits: '{' } },
    { name: '__proto__' },
  ];
  const run = await startRun([calls, write(`${FILE}/inside`)], { answer: () => 'No more candidates.' });
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: null });
  expect(run.results().map(({ ok }) => ok)).toEqual([...calls.map(() => false), true]);
  expect(JSON.stringify(run.messages)).not.toContain(run.workspace);
  expect(Math.max(...run.messages.map((message) => JSON.stringify(message).length))).toBeLessThan(6000);
});
