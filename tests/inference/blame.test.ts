import { expect, test, vi } from 'vitest';
import { takeBlame } from '#inference/blame.ts';
import { answers, type ModelRequest, type Script, type Turn } from '../support/model-server.ts';
import { startProxy } from './harness.ts';

const refuses = (status: number, message: string, headers = {}): Turn =>
  answers(status, { error: { message } }, headers);
const INVALID = refuses(400, "A message with role 'tool' must answer a call.");
const LIMITED = refuses(429, 'Rate limit reached', { 'retry-after-ms': '1' });
const toolsNamed = (name: string) => ({ tools: [{ type: 'function', function: { name } }] });
const ORPHAN = { messages: [{ role: 'tool', tool_call_id: 'none', content: 'x' }] };
const strict = ({ body }: ModelRequest): Turn => (body.messages[0]!.role === 'tool' ? INVALID : 'Hello');
const OUTAGE = { failure: { reason: 'model_unavailable' }, provoked: '' };

async function start(script: Script) {
  const proxy = await startProxy(script);
  const blame = (knownProgram = false) => takeBlame({ ...proxy, port: proxy.ledger, knownProgram });
  return { ...proxy, blame };
}

test.each([0, 1])("a malformed request after %i answers is the agent's doing", async (before) => {
  const { ask, blame, ledger } = await start(strict);
  if (before) await ask();
  await ask(ORPHAN);
  expect(await blame()).toEqual({
    failure: null,
    provoked: expect.stringMatching(/twice refused.*must answer a call/),
  });
  expect(ledger.takeFailure()).toBeNull();
});

test.each<[string, Script]>([
  ['refuses everything from then on', (_, index) => (index === 0 ? 'Hello' : INVALID)],
  ['refuses once', ['Hello', INVALID]],
  ['takes no tools', ({ body }) => (body.tools ? refuses(400, 'No tools here.') : 'Hello')],
  [
    "takes no tool's result",
    ({ body }) => (body.messages.some(({ role }) => role === 'tool') ? INVALID : { name: 'read' }),
  ],
  ['fails with a 413', ({ body }) => (body.messages[0]!.role === 'tool' ? refuses(413, 'Large') : 'Hello')],
])('a provider that %s keeps the blame', async (_, script) => {
  const { ask, blame } = await start(script);
  await ask();
  await ask({ ...ORPHAN, ...toolsNamed('bash') });
  expect(await blame()).toMatchObject(OUTAGE);
});

test("a known program is not blamed for its own requests, only for those from its model's shell", async () => {
  const { ask, blame } = await start(strict);
  await ask(ORPHAN);
  expect(await blame(true)).toMatchObject(OUTAGE);
  await ask(toolsNamed('bash'));
  await ask({ ...ORPHAN, ...toolsNamed('bash') });
  expect(await blame(true)).toMatchObject(OUTAGE);
  await ask(toolsNamed('other'));
  await ask({ ...ORPHAN, ...toolsNamed('other') });
  expect((await blame(true)).failure).toBeNull();
});

test("a change that did not help a bad request does not spoil the run's later ones", async () => {
  const { ask } = await start(({ body }) =>
    body.messages[0]!.role === 'tool' || !body.max_tokens
      ? refuses(400, 'Bad call id "max_tokens"')
      : 'Hello',
  );
  await ask(ORPHAN);
  expect((await ask()).text).toBe('Hello');
});

test.each([
  ['lifts', 'Hello', { failure: null, provoked: expect.stringMatching(/did not wait.*Rate limit/) }],
  ['lasts', refuses(429, 'Rate limit', { 'retry-after': '3600' }), OUTAGE],
])('an agent leaves at a rate limit that %s', async (_, later, expected) => {
  const { ask, post, blame, ledger } = await start(({ body }, index) =>
    body.messages[0]!.content === 'Hi' ? (['Hello', LIMITED][index] ?? (() => {})) : later,
  );
  await ask();
  const settle = vi.spyOn(ledger, 'settle');
  const leaving = new AbortController();
  post({}, { signal: leaving.signal }).catch(() => {});
  await vi.waitFor(() => expect(settle).toHaveBeenCalled(), { timeout: 20_000 });
  leaving.abort();
  expect(await blame()).toMatchObject(expected);
});

test("a flood is held to 16 requests, and the rate limit that it draws is the agent's doing", async () => {
  const flood = Promise.withResolvers<Turn>();
  const { post, blame, requests } = await start((_, index) => (index < 16 ? flood.promise : 'Hello'));
  const open = Array.from({ length: 16 }, () => post().then((response) => response.text()));
  await vi.waitFor(() => expect(requests).toHaveLength(16), { timeout: 20_000 });
  expect((await post()).status).toBe(429);
  flood.resolve(refuses(429, 'Rate limit', { 'retry-after': '301' }));
  await Promise.all(open);
  expect(await blame(true)).toEqual({ failure: null, provoked: expect.stringContaining('flooding') });
});
