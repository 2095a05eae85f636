import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '#core/settings/settings.ts';
import { chooseModel, configuredProviders, listModels, settingNotices } from '#inference/providers.ts';
import { startModelServer } from '../support/model-server.ts';
import { closedPort, KEY } from './harness.ts';

const given = (env: object, ai?: object) => ({ settings: readSettings(env), ai: ai as Ai | undefined });
const CLOUDFLARE = { CLOUDFLARE_ACCOUNT_ID: 'account', CLOUDFLARE_API_KEY: KEY };

async function serving(models: string[]) {
  const server = await startModelServer([], models);
  onTestFinished(server.close);
  return { CODEMODE_PROVIDER: 'openai-compatible', OPENAI_BASE_URL: server.url };
}

test('an ambient key is never spent unless its provider is chosen', async () => {
  const inference = given({ ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY });
  expect(await chooseModel(inference)).toBeNull();
  expect(configuredProviders(inference)).toEqual(['anthropic']);
  await expect(chooseModel(inference, 'claude-haiku-4-5')).rejects.toThrow(/provider\/id/);
  expect(await chooseModel(inference, 'anthropic/claude-haiku-4-5')).toMatchObject({
    api: 'anthropic-messages',
  });
});

test('Workers AI is the default with its binding or with both credentials', async () => {
  for (const inference of [given({}, {}), given(CLOUDFLARE)]) {
    expect(await chooseModel(inference)).toMatchObject({ id: '@cf/zai-org/glm-5.3', price: { input: 1.4 } });
  }
  expect(await chooseModel(given({ CLOUDFLARE_API_KEY: KEY }))).toBeNull();
});

test('every default model is in the catalogue, with a price', async () => {
  const inference = given({ ...CLOUDFLARE, ANTHROPIC_API_KEY: KEY });
  for (const provider of ['anthropic', 'cloudflare-workers-ai'] as const) {
    const model = (await chooseModel(inference, provider))!;
    expect(await listModels(inference, provider)).toContain(model.id);
    expect(model.price!.cacheWrite).toBeGreaterThan(0);
  }
});

test("CODEMODE_MODEL keeps its slashes, and is only the default provider's", async () => {
  const inference = given({
    ...(await serving([])),
    CODEMODE_MODEL: 'anthropic/claude',
    ANTHROPIC_API_KEY: KEY,
  });
  expect(await chooseModel(inference)).toMatchObject({
    provider: 'openai-compatible',
    id: 'anthropic/claude',
  });
  expect(await chooseModel(inference, 'qwen/coder')).toMatchObject({ id: 'qwen/coder', price: null });
  expect((await chooseModel(inference, 'anthropic'))!.id).toMatch(/^claude-sonnet/);
});

test('any number of providers can be named, each with its own address, key and prices', async () => {
  const inference = given({
    MOLT_PROVIDER_MY_LAB_URL: (await serving(['one'])).OPENAI_BASE_URL,
    MOLT_PROVIDER_OPENROUTER_KEY: KEY,
    MOLT_PROVIDER_WORK_SERVICE: 'openai',
    MOLT_PROVIDER_WORK_MODEL: 'gpt-4.1',
    MOLT_PROVIDER_WORK_KEY: KEY,
    MOLT_PROVIDER_HALF_KEY: KEY,
  });
  expect(configuredProviders(inference)).toEqual(['my-lab', 'openrouter', 'work']);
  expect(await chooseModel(inference)).toBeNull();
  expect(await chooseModel(inference, 'my-lab')).toMatchObject({
    provider: 'my-lab',
    id: 'one',
    price: null,
  });
  expect(await chooseModel(inference, 'work')).toMatchObject({ id: 'gpt-4.1', price: { input: 2 } });
  expect(await chooseModel(inference, 'openrouter/qwen/qwen3-coder')).toMatchObject({ images: false });
  expect(settingNotices(inference)).toEqual([expect.stringContaining('needs MOLT_PROVIDER_HALF_URL')]);
});

test.each([
  [{ MOLT_PROVIDER_LAB_URL: 'localhost:8080' }, /MOLT_PROVIDER_LAB_URL.*http/],
  [{ MOLT_PROVIDER_LAB_TOKEN: KEY }, /URL, KEY, SERVICE, MODEL/],
  [{ MOLT_PROVIDER_LAB_SERVICE: 'other' }, /openrouter/],
  [{ MOLT_PROVIDER_ANTHROPIC_KEY: KEY }, /built-in/],
  [{ CODEMODE_PROVIDER: 'lab' }, /CODEMODE_PROVIDER.*anthropic/],
])('%j is refused with the cause', (env, cause) => {
  expect(() => readSettings(env)).toThrow(cause);
});

test('an effort or a protocol that a model cannot take is refused, with those that it can', async () => {
  const inference = given({ ...CLOUDFLARE, ANTHROPIC_API_KEY: KEY });
  await expect(chooseModel(inference, 'anthropic', { effort: 'off' })).rejects.toThrow(
    'takes low, medium, high, xhigh, max',
  );
  await expect(chooseModel(inference, 'anthropic', { api: 'openai-responses' })).rejects.toThrow(
    /Responses.*only Messages/,
  );
});

test('a missing credential is refused by name', async () => {
  await expect(chooseModel(given({ CODEMODE_PROVIDER: 'anthropic' }))).rejects.toThrow('ANTHROPIC_API_KEY');
  await expect(chooseModel(given({}), 'openai-compatible/x')).rejects.toThrow('OPENAI_BASE_URL');
});

test("a server's only model is used, and several are listed", async () => {
  expect((await chooseModel(given(await serving(['one']))))!.id).toBe('one');
  await expect(chooseModel(given(await serving(['one', 'two'])))).rejects.toThrow(
    /CODEMODE_MODEL[^]*one\n {2}two/,
  );
  await expect(chooseModel(given(await serving([])))).rejects.toThrow('lists no models');
});

test('a closed port is refused only when the model has to be looked up', async () => {
  const inference = given({ CODEMODE_PROVIDER: 'openai-compatible', OPENAI_BASE_URL: await closedPort() });
  await expect(chooseModel(inference)).rejects.toThrow(/could not be reached.*OPENAI_BASE_URL/);
  expect((await chooseModel(inference, 'named'))!.id).toBe('named');
});

test.each([
  [{ ANTHROPIC_API_KEY: KEY }, /ANTHROPIC_API_KEY is set but unused.*CODEMODE_PROVIDER=anthropic/],
  [{ OPENAI_API_KEY: KEY }, /OPENAI_API_KEY is set but unused.*OPENAI_BASE_URL/],
  [{ CLOUDFLARE_ACCOUNT_ID: 'account' }, /also set CLOUDFLARE_API_KEY\.$/],
  [{ CODEMODE_MODEL: 'x' }, /CODEMODE_MODEL is set but unused.*CODEMODE_PROVIDER/],
  [{ CODEMODE_PROVIDER: 'anthropic' }, /needs ANTHROPIC_API_KEY/],
])('%j gets a notice with the fix', (env, notice) => {
  expect(settingNotices(given(env))).toEqual([expect.stringMatching(notice)]);
});

test('settings that are all in use get no notice', () => {
  expect(settingNotices(given({}))).toEqual([]);
  expect(settingNotices(given({ ...CLOUDFLARE, CODEMODE_MODEL: 'x' }))).toEqual([]);
});
