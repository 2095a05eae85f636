import { Ajv2020 } from 'ajv/dist/2020.js';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { RUN_ROUTES } from '#code/catalog.ts';
import { ROOT } from '#local/paths.ts';
import { serve } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';

const app = await serve();
afterAll(() => app.stop());
const document = await app.json('GET', '/api/openapi.json');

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
  const described = Object.entries<object>(document.paths).flatMap(([path, item]) =>
    Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(described.sort(), 'Describe endpoints in src/lib/server/openapi').toEqual(
    [...served, 'GET /health', 'GET /ws/loop'].sort(),
  );
});

test('real requests and replies fit their schemas', async () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  type Content = { content: Record<string, { schema: object }> };
  const problems = ({ content }: Content, value: unknown) => {
    const validate = ajv.compile({ ...content['application/json'].schema, components: document.components });
    return validate(value) ? null : validate.errors;
  };
  async function call(
    method: string,
    path: string,
    { body = undefined as unknown, id = '', query = '' } = {},
  ) {
    const { requestBody, responses } = document.paths[path][method.toLowerCase()];
    if (body) expect(problems(requestBody, body)).toBe(null);
    const response = await app.api(method, path.replace('{id}', id) + query, body);
    const reply = (await response.json()) as { id: string; resultId: string };
    expect(problems(responses[response.status] ?? responses['4XX'], reply)).toBe(null);
    return { ...reply, status: response.status };
  }

  const steps = [{ body: 'check("a", true)' }, { body: 'null.a', capabilities: ['kvRead'] }];
  const chain = await call('POST', '/run/chain', { body: { steps, repeat: 2 } });
  const heal = await call('POST', '/api/runs', { body: { scenario: brokenDouble }, query: '?wait=1' });
  const replies = [
    chain,
    heal,
    await call('GET', '/results/{id}.json', { id: chain.resultId }),
    await call('GET', '/receipts/{id}.json', { id: chain.resultId }),
    await call('GET', '/api/runs'),
    await call('POST', '/api/scenarios/check', { body: { scenario: 'wordcount' } }),
    await call('GET', '/api/runs/{id}', { id: 'none' }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([500, 200, 200, 200, 200, 200, 404]);
  expect(problems(document.paths['/run'].post.requestBody, { body: '1', capabilities: ['kvread'] })).not.toBe(
    null,
  );
});
