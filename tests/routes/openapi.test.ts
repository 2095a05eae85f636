import { Ajv2020 } from 'ajv/dist/2020.js';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { RUN_ROUTES } from '#code/catalog.ts';
import { ROOT } from '#local/paths.ts';
import { byLink, invited } from '../support/people.ts';
import { startGitHub } from '../tasks/github/stand-in.ts';
import { FIX, PROJECT, taskFor } from '../tasks/tasks.ts';
import { startModelServer } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';

const github = await startGitHub();
// It never answers an agent, so that its suite can be cancelled.
const model = await startModelServer(({ body }) =>
  body.tools?.some((tool) => tool.function.name === 'write') ? () => {} : 'return 1',
);
const app = await serve({ ...github.env, OPENAI_BASE_URL: model.url });
afterAll(() => Promise.all([app.stop(), github.close(), model.close()]));
const document = await app.json('GET', '/api/openapi.json');

const described = Object.entries<object>(document.paths).flatMap(([path, item]) =>
  Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
);

test('the document has every endpoint, and no other', () => {
  const routes = join(ROOT, 'src/routes');
  const served = readdirSync(routes, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('+server.ts'))
    .flatMap((file) => {
      const route = `/${dirname(file)}`;
      const paths =
        route === '/run/[[mode]]'
          ? Object.values(RUN_ROUTES).map(({ path }) => path)
          : [route.replace(/\[(\w+)\]/g, '{$1}')];
      const methods = readFileSync(join(routes, file), 'utf8').matchAll(
        /^export .*?\b(GET|POST|PUT|PATCH|DELETE)\b/gm,
      );
      return [...methods].flatMap(([, method]) => paths.map((path) => `${method} ${path}`));
    });
  expect(described.sort(), 'Describe endpoints in src/lib/server/openapi').toEqual(
    [...served, 'GET /health', 'GET /ws/loop'].sort(),
  );
});

const ajv = new Ajv2020({ strict: false, validateFormats: false });

function problems({ content }: { content: Record<string, { schema: object }> }, value: unknown) {
  const validate = ajv.compile({ ...content['application/json']!.schema, components: document.components });
  return validate(value) ? null : validate.errors;
}

test('a bad request does not fit its schema, and a refusal fits its own', async () => {
  const { requestBody, responses } = document.paths['/run'].post;
  const body = { body: '1', capabilities: ['kvread'] };
  expect(problems(requestBody, body)).not.toBe(null);
  expect(problems(responses['4XX'], await (await app.api('POST', '/run', body)).json())).toBe(null);
});

test("every operation's real request and reply fit their schemas", async () => {
  const owner = await byLink(app);
  const called = new Set<string>();

  /** `address` has each parameter's value in braces. */
  async function call(method: string, address: string, body?: unknown) {
    const path = address
      .replace(/\?.*/, '')
      .replace(/\{.*\}/, /^\/api\/(scenarios|admin\/contenders)/.test(address) ? '{name}' : '{id}');
    const { requestBody, responses } = document.paths[path][method.toLowerCase()];
    if (typeof body === 'object')
      expect(problems(requestBody, body), `the body of ${method} ${path}`).toBe(null);
    const response = await owner.send(method, address.replace(/[{}]/g, ''), body);
    // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the schema has checked the shape
    const reply: any = await response.json();
    expect(responses, `${method} ${path}: ${JSON.stringify(reply)}`).toHaveProperty(String(response.status));
    expect(problems(responses[response.status], reply), `the reply to ${method} ${path}`).toBe(null);
    called.add(`${method} ${path}`);
    return reply;
  }

  const scripted = 'openai-compatible/scripted';
  const steps = [{ body: 'check("a", true)' }, { body: 'null.a', capabilities: ['kvRead'] }];
  const { resultId } = await call('POST', '/run/chain', { steps, repeat: 2 });
  for (const path of ['/run', '/run/kv', '/run/spawn'])
    await call('POST', path, { body: 'return 1', capabilities: ['spawn'] });
  await call('POST', '/run/generate', { prompt: 'One', model: scripted });
  await call('GET', `/results/{${resultId}}.json`);
  await call('GET', `/receipts/{${resultId}}.json`);
  await call('POST', '/seed');

  await call('POST', '/api/scenarios', { scenario: brokenDouble });
  for (const method of ['PUT', 'POST'])
    await call(method, '/api/scenarios/{double}', { scenario: { ...brokenDouble, attempts: 2 } });
  await call('DELETE', '/api/scenarios/{double}');
  await call('PATCH', '/api/scenarios/{double}', { archived: false });
  await call('POST', '/api/import', { kind: 'fixtures', into: 'double', text: 'n,expect\n3,6\n4,8' });
  await call('POST', '/api/scenarios/check', { scenario: 'wordcount' });

  const receipt = await call('POST', '/api/runs?wait=1', { scenario: 'double' });
  const run = `/api/runs/{${receipt.id}}`;
  await call('GET', '/api/scenarios/{double}?against=1');
  await call('POST', '/api/verify', receipt);
  await call('GET', run);
  await call('GET', `${run}/input`);
  for (const method of ['PUT', 'DELETE']) await call(method, `${run}/share`);
  await call('POST', `/api/runs/{${(await call('POST', `${run}/again`)).id}}/cancel`);
  const task = await call('POST', '/api/tasks', taskFor(github.create(PROJECT).name, FIX));
  await call('GET', '/api/admin/queue');
  await call('POST', `/api/runs/{${task.id}}/cancel`);
  await call('GET', `/api/runs/{${task.id}}/input`);

  for (const name of ['kept', 'gone'])
    await call('PUT', `/api/admin/contenders/{${name}}`, { agent: 'baseline' });
  await call('DELETE', '/api/admin/contenders/{gone}');
  await call('POST', '/api/suites/estimate', { scenarios: 1, contenders: [{ model: scripted }] });
  const { id } = await call('POST', '/api/suites', { draft: true, contenders: [{}, { model: scripted }] });
  const suite = `/api/suites/{${id}}`;
  await call('POST', `${suite}/scenarios`, { scenarios: ['double'] });
  await call('POST', `${suite}/start`);
  await expect.poll(async () => (await call('GET', `${suite}/progress`)).healed, { timeout: 40_000 }).toBe(1);
  for (const step of ['cancel', 'retry', 'cancel']) await call('POST', `${suite}/${step}`);
  await call('GET', suite);
  await call('GET', `/suites/{${id}}.json`);
  for (const method of ['PUT', 'DELETE']) await call(method, `${suite}/share`);

  const stores = '/api/admin/stores';
  await call('PUT', `${stores}/kv`, { a: 1 });
  for (const method of ['GET', 'DELETE']) await call(method, `${stores}/kv?key=a`);
  for (const key of ['a', 'b']) await call('PUT', `${stores}/r2?key=${key}`, 'text');
  for (const store of ['r2', 'labdo']) await call('DELETE', `${stores}/${store}?key=a`);
  await call('PUT', `${stores}/tables?name=parts`, 'name,price\nbolt,20');
  await call('POST', `${stores}/sql`, { sql: 'SELECT * FROM parts' });

  await call('PATCH', '/api/admin/settings', { MOLT_CONCURRENCY: 2 });
  await call('POST', '/api/admin/connection-tests', { provider: 'openai-compatible' });
  await call('PUT', '/api/admin/prices', { model: scripted, price: { input: 1, output: 2 } });
  await call('PUT', '/api/admin/caps', { dailyUsd: 5 });
  await call('PUT', '/api/admin/demo', { enabled: true });
  await call('PATCH', '/api/admin/repositories', { agentHarness: 'pi' });
  await call('GET', '/api/admin/export?format=json');
  await call('GET', '/api/runs/export?format=json');

  await call('PATCH', '/api/account', { name: 'operator' });
  await call('POST', '/api/sign-in-links', {});
  const token = await call('POST', '/api/account/tokens', { name: 'CI' });
  const invitation = await call('POST', '/api/admin/invitations', {});
  const colleague = await invited(app, 'colleague');
  const member = `/api/admin/members/{${(await colleague.json('GET', '/api/account')).id}}`;
  await call('PATCH', member, { role: 'admin' });

  // Now that every list has something in it.
  const lists = described.filter(
    (each) => /^GET [^{]*$/.test(each) && !called.has(each) && each !== 'GET /ws/loop',
  );
  for (const list of lists) await call('GET', list.slice('GET '.length));
  for (const path of [
    run,
    suite,
    member,
    `/api/account/tokens/{${token.id}}`,
    `/api/admin/invitations/{${invitation.id}}`,
  ])
    await call('DELETE', path);

  expect(described.filter((each) => !called.has(each)).sort(), 'These do not answer with JSON').toEqual([
    'GET /receipts/{id}.html',
    'GET /results/{id}',
    'GET /ws/loop',
    'POST /sign-out',
  ]);
});
