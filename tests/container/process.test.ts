import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { chunk, sse } from '../support/model-server.ts';
import { FOLDER, spawnRunner, startRun } from './harness.ts';

test('the runner takes one socket, only with its secret, and exits when that closes', async () => {
  const { port, connect, exited } = await spawnRunner('--warm');
  expect(await (await fetch(`http://127.0.0.1:${port}/health`)).json()).toEqual({ ok: true });
  await expect(connect('wrong')).rejects.toThrow('401');
  const socket = await connect();
  await expect(connect()).rejects.toThrow('409');
  socket.close();
  expect(await exited).toEqual([0, null]);
});

test('the runner does not outlive its host', async () => {
  const { child, exited } = await spawnRunner('--exit-with-stdin');
  child.stdin.end();
  expect(await exited).toEqual([0, null]);
});

test('a reset leaves only the given source, and forgets the conversation when told to', async () => {
  const run = await startRun([
    { name: 'write', args: { path: `${FOLDER}/notes.txt`, content: 'the answer' } },
  ]);
  expect(await run.prompt('first')).toMatchObject({ end: 'finished', source: null });
  await run.place('faulted');
  expect((await run.prompt('second')).source).toBe('faulted');
  expect(readdirSync(`${run.workspace}/${FOLDER}`)).toEqual(['double.ts']);
  expect(JSON.stringify(run.requests.at(-1))).toContain('the answer');
  await run.begin();
  await run.prompt('third');
  expect(run.requests.at(-1)!.body.messages.map(({ role }) => role)).toEqual(['system', 'user']);
});

test('an abort ends a turn that waits for the model, for the referee or to begin, and the next turn works', async () => {
  const run = await startRun(
    [(response) => response.write(sse(chunk({ content: 'Hm' }))), { name: 'verify' }],
    { source: 'x' },
  );
  for (const begun of [() => run.activities().length > 0, () => run.messages.at(-1)?.type === 'verify']) {
    const turn = run.prompt();
    await vi.waitUntil(begun, { timeout: 20_000 });
    run.send({ type: 'abort' });
    expect(await turn).toMatchObject({ end: 'aborted', source: 'x' });
  }
  expect((await run.prompt()).end).toBe('finished');
  expect(run.ledger.takeFailure()).toBeNull();

  const fresh = await startRun([() => {}]);
  const turn = fresh.prompt();
  fresh.send({ type: 'abort' });
  expect((await turn).end).toBe('aborted');
});

test('the baseline agent works through the same socket, and asks no model', async () => {
  const failure = { index: 0, args: [2], expected: { expect: 4 }, actual: { status: 'returned', value: 6 } };
  const run = await startRun([], {
    setup: { agent: 'baseline', model: null },
    source: 'export const double = (n) => n * 3;',
    answer: (question) =>
      question.type === 'verify'
        ? question.sources.map((source) =>
            source.includes('n * 2;')
              ? { total: 1, failed: [], failures: [] }
              : { total: 1, failed: [0], failures: [failure] },
          )
        : 'Not here.',
  });
  expect((await run.prompt()).source).toContain('n * 2;');
  expect(run.requests).toEqual([]);
});
