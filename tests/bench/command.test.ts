import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from '#local/paths.ts';
import { rowOf } from '../../bench/support/measurement.ts';
import { answers, startModelServer } from '../support/model-server.ts';

const bench = (...args: string[]) =>
  promisify(execFile)(process.execPath, ['bench/index.ts', ...args, '--samples', '2', '--scale', '0.01'], {
    cwd: ROOT,
    env: {},
  });

test('the benchmark command starts a server, measures it beside a reference, and says what it skipped', async () => {
  const { stdout, stderr } = await bench('first-output', 'baseline', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    hardware: expect.stringContaining('cores'),
    benchmarks: [
      {
        name: 'first-output',
        rows: [
          { n: 2, median: expect.any(Number), peer: { name: 'Bare Node', n: 2 }, met: expect.any(Boolean) },
        ],
      },
      { name: 'baseline', rows: [], skipped: 'It needs --humanevalpack FILE.' },
    ],
  });
  expect(stderr).toMatch(/\| Median +\| p95 +\| n +\|.*\| Met +\|/);
});

test('a wrong answer fails the benchmark, however fast it comes', async () => {
  const wrong = await startModelServer(() => answers(200, { ok: true, result: 0 }));
  try {
    await expect(bench('chain', '--url', wrong.url, '--token', 'made-up')).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining('FAILED: Expected values'),
    });
  } finally {
    await wrong.close();
  }
});

test('a target is judged by the statistic that it names, and not at all without its peer', () => {
  const own = { name: 'Work', unit: 'ms', samples: [10, 10, 10, 10, 90] };
  const peer = { name: 'Peer', samples: [20, 20, 20, 20, 20] };
  expect(rowOf({ ...own, peer, target: { atMost: 1 } })).toMatchObject({ ratio: 0.5, met: true });
  expect(rowOf({ ...own, peer, target: { atMost: 1, of: 'p95' } }).met).toBe(false);
  expect(rowOf({ ...own, peer, target: { atLeast: 2 } }).met).toBe(false);
  expect(rowOf({ ...own, target: { atMost: 1 } }).met).toBeNull();
  expect(rowOf({ ...own, target: { under: 11 } }).met).toBe(true);
});
