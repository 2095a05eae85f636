import assert from 'node:assert/strict';
import { sum } from 'simple-statistics';
import type { Capability } from '#core/code/capabilities.ts';
import { seededRandom } from '#core/random.ts';
import type { ModelRequest } from '../../tests/support/model-server.ts';
import { assertResult, unseen } from '../support/runs.ts';
import type { Feature, Sample } from './feature.ts';

const ROUTES = {
  sandbox: { path: '/run', method: 'runSandbox' },
  kv: { path: '/run/kv', method: 'runKv' },
  spawn: { path: '/run/spawn', method: 'runSpawn' },
} as const;

function numbersFor({ seed, count }: Sample): number[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => Math.floor(random() * 1_000));
}

async function load({ server }: Sample, store: string, body: string): Promise<void> {
  const response = await fetch(`${server.baseUrl}/api/admin/stores/${store}`, {
    method: 'PUT',
    headers: { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' },
    body,
  });
  assert.ok(response.ok, await response.text());
}

/** One step through every interface. `listOf` gives an expression that gets the numbers back in its own way. */
function oneStep(
  name: string,
  sizes: Feature['sizes'],
  mode: keyof typeof ROUTES,
  capabilities: Capability[],
  listOf: (numbers: number[], sample: Sample) => string | Promise<string>,
): Feature {
  async function prepare(
    sample: Sample,
  ): Promise<{ step: { body: string; capabilities: Capability[] }; total: number }> {
    const [numbers, start] = [numbersFor(sample), unseen()];
    const body = `return (${await listOf(numbers, sample)}).reduce((total, item) => total + Number(item), ${start});`;
    return { step: { body, capabilities }, total: start + sum(numbers) };
  }
  const sent =
    <Use>(send: (use: Use, step: { body: string }) => Promise<unknown>) =>
    async (use: Use, sample: Sample) => {
      const { step, total } = await prepare(sample);
      return async () => assertResult(await send(use, step), total);
    };
  return {
    name,
    sizes,
    http: sent((http, step) => http('POST', ROUTES[mode].path, step)),
    client: sent((client, step) => client[ROUTES[mode].method](step)),
    mcp: sent((mcp, step) => mcp('execute', { mode, ...step })),
    async browser({ page, visit, press }, sample) {
      const { step, total } = await prepare(sample);
      await visit('/compose');
      await page.getByLabel('Code of step 1').fill(step.body);
      await page.getByLabel('Code of step 2').fill('return input;');
      for (const capability of capabilities)
        await page.getByRole('group', { name: 'Capabilities of step 1' }).getByLabel(capability).check();
      return () => press('Run', new RegExp(String(total)));
    },
  };
}

async function chainOf(sample: Sample, send: (steps: { body: string }[]) => Promise<unknown>): Promise<void> {
  const [numbers, start] = [numbersFor(sample), unseen()];
  const steps = numbers.map((number, at) => ({ body: `return ${at === 0 ? start : 'input'} + ${number};` }));
  assertResult(await send(steps), start + sum(numbers));
}

/** The scripted model's answer to `generate`. */
export const writeCode = ({ body }: ModelRequest): string =>
  `return ${/Return (\d+)/.exec(JSON.stringify(body.messages))?.[1]};`;

async function generate(send: (payload: { prompt: string }) => Promise<unknown>): Promise<void> {
  const number = unseen();
  assertResult(await send({ prompt: `Return ${number}` }), number);
}

export const CODE: Feature[] = [
  oneStep('Code run', { small: 10, large: 20_000, of: 'numbers' }, 'sandbox', [], (numbers) =>
    JSON.stringify(numbers),
  ),
  {
    name: 'Chain',
    sizes: { small: 4, large: 50, of: 'steps' },
    http: (http, sample) => () => chainOf(sample, (steps) => http('POST', '/run/chain', { steps })),
    client: (client, sample) => () => chainOf(sample, (steps) => client.runChain(steps)),
    mcp: (mcp, sample) => () => chainOf(sample, (steps) => mcp('execute', { mode: 'chain', steps })),
  },
  oneStep(
    'Spawn',
    { small: 2, large: 50, of: 'children' },
    'spawn',
    ['spawn'],
    (numbers) => `await Promise.all(${JSON.stringify(numbers)}.map((number) => spawn('return ' + number)))`,
  ),
  oneStep('KV', { small: 2, large: 200, of: 'keys' }, 'kv', ['kvRead'], async (numbers, sample) => {
    const prefix = `bench:${sample.size}:`;
    await load(
      sample,
      'kv',
      JSON.stringify(Object.fromEntries(numbers.map((number, at) => [prefix + at, String(number)]))),
    );
    return `await Promise.all((await kv.list('${prefix}')).map((key) => kv.get(key)))`;
  }),
  oneStep('SQL', { small: 10, large: 10_000, of: 'rows' }, 'sandbox', ['d1Read'], async (numbers, sample) => {
    await load(sample, 'tables?name=bench&replace=true', ['amount', ...numbers].join('\n'));
    return `(await d1.query('SELECT amount FROM bench')).results.map((row) => row.amount)`;
  }),
  {
    name: 'Generate and run code',
    usesAgent: true,
    http: (http) => () => generate((payload) => http('POST', '/run/generate', payload)),
    client: (client) => () => generate((payload) => client.runGenerate(payload)),
    mcp: (mcp) => () => generate((payload) => mcp('execute', { mode: 'generate', ...payload })),
  },
];
