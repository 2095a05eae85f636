import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LIMITS } from '#core/limits.ts';
import { startModelServer, type ModelServer } from '../support/model-server.ts';
import { molt, serve, tempFolder, type Molt } from '../support/molt.ts';
import { double } from '../support/scenarios.ts';

const KEY = 'made-up-provider-key';
/** The cap under which each refusal must come. Vitest's own time limit is the other. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=256' };

let model: ModelServer;
let app: Molt;
beforeAll(async () => {
  model = await startModelServer(() => new Promise(() => {}));
  app = await serve({
    ...model.env,
    ...SMALL_HEAP,
    OPENAI_API_KEY: KEY,
    MOLT_CONCURRENCY: '1',
    MOLT_QUEUE_LENGTH: '2',
  });
});
afterAll(() => Promise.all([app.stop(), model.close()]));

const run = (changes: object) => JSON.stringify({ scenario: { ...double, ...changes } });
const nested = (levels: number) =>
  run({ fixtures: [{ args: ['NEST'], expect: 1 }] }).replace(
    '"NEST"',
    '['.repeat(levels) + ']'.repeat(levels),
  );

test.each([
  ['a request', '/api/runs', () => run({ prompt: 'a'.repeat(LIMITS.requestBytes) }), LIMITS.requestBytes],
  ['a source', '/api/runs', () => run({ reference: ' '.repeat(LIMITS.sourceChars + 1) }), LIMITS.sourceChars],
  [
    'fixtures',
    '/api/runs',
    () => run({ fixtures: Array(100_000).fill(double.fixtures[0]) }),
    LIMITS.fixtures,
  ],
  ['nesting', '/api/runs', () => nested(1_000_000), LIMITS.valueDepth],
  [
    'steps',
    '/run/chain',
    () => JSON.stringify({ steps: Array(LIMITS.steps + 1).fill({ body: 'return 1' }) }),
    LIMITS.steps,
  ],
])('%s past the limit is refused, naming it', async (_, path, body, limit) => {
  const response = await app.api('POST', path, body());
  expect([400, 413]).toContain(response.status);
  expect((await response.text()).replaceAll(',', '')).toContain(String(limit));
});

test.each([
  [
    'aliases',
    ['x0: &x0 [1]', ...Array.from({ length: 30 }, (_, n) => `x${n + 1}: &x${n + 1} [*x${n}, *x${n}]`)].join(
      '\n',
    ),
    /alias/i,
  ],
  [
    'nesting',
    `name: a\nprompt: b\nfixtures: [{ expect: 1, args: ${'['.repeat(50_000)}${']'.repeat(50_000)} }]`,
    /nest/i,
  ],
  ['size', '#'.repeat(LIMITS.requestBytes + 1), /larger than/],
])('a scenario file past the limit on %s is refused', async (_, text, cause) => {
  const file = join(tempFolder(), 'scenario.yaml');
  writeFileSync(file, text);
  expect(await molt(['run', file], { env: SMALL_HEAP })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(cause),
  });
});

test('a full queue answers 429, and the log names each run and no secret', async () => {
  const ids = [await app.start(double), await app.start(double), await app.start(double)];
  expect((await app.api('POST', '/api/runs', { scenario: double })).status).toBe(429);
  const { runs } = await app.json('GET', '/api/runs');
  expect(runs.map(({ status }: { status: string }) => status)).toEqual(['queued', 'queued', 'running']);

  for (const id of ids.toReversed()) await app.json('POST', `/api/runs/${id}/cancel`);
  const ended = () =>
    app.output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ reason }) => reason === 'cancelled');
  await expect.poll(() => ended().map(({ run }) => run), { timeout: 20_000 }).toEqual(ids.toReversed());
  expect(app.output.stderr).not.toContain(KEY);
});
