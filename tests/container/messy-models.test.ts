import { expect, test } from 'vitest';
import { MOST_RETRIES } from '#inference/retry.ts';
import { extractCalls } from '#core/agent/text-calls.ts';
import { ANTHROPIC, anthropicEvents, anthropicText, closedPort, withSettings } from '../inference/harness.ts';
import { openAi } from '../inference/stand-ins/openai.ts';
import { answers, chunk, sse, streams, type Turn } from '../support/model-server.ts';
import { FILE, startRun } from './harness.ts';

const ARGS = { path: FILE, content: 'export const double = (n) => {\n  return n * 2; // "}"\n};' };
const CALL = JSON.stringify({ name: 'write', arguments: ARGS });
const cutAfter =
  (content: string): Turn =>
  (response) =>
    response.write(sse(chunk({ content })), () => response.destroy());

test.each([
  ['bare', CALL],
  ['fenced', `\`\`\`json\n${JSON.stringify(JSON.parse(CALL), null, 2)}\n\`\`\``],
  ['tagged', `<tool_call>\n${CALL}\n</tool_call>`],
  ['in a list', `[TOOL_CALLS][${CALL}]`],
  [
    'with parameters',
    `<|python_tag|>${JSON.stringify({ type: 'function', name: 'write', parameters: ARGS })}`,
  ],
  ['in the wire format', JSON.stringify({ function: { name: 'write', arguments: JSON.stringify(ARGS) } })],
  ['with raw line breaks', CALL.replaceAll('\\n', '\n')],
  [
    'as XML',
    `<tool_call>\n<function=write>\n<parameter=path>\n${FILE}\n</parameter>\n<parameter=content>\n${ARGS.content}\n</parameter>\n</function>\n</tool_call>`,
  ],
])('a call written into the text, %s, is found', (_, text) => {
  expect(extractCalls(`Writing it.\n${text}`, ['write'])).toMatchObject({
    text: 'Writing it.',
    calls: [{ name: 'write', arguments: ARGS }],
  });
});

test.each([
  ['data', 'It returns {"name": "Ada", "arguments": {}}.'],
  ['a recited definition', '{"name": "write", "description": "Create a file.", "parameters": {}}'],
  ['reasoning', `<think>I could send ${CALL}</think>No need.`],
  ['reasoning that never ends', `<think>I could send ${CALL}`],
  [
    'reasoning that starts again',
    `<think>Hm.</think>Let me see. <think>Maybe <tool_call>${CALL}</tool_call>`,
  ],
  ['unclosed braces', '{"id":'.repeat(50_000)],
])('%s in the text is not taken for a call', (_, text) => {
  expect(extractCalls(text, ['write']).calls).toEqual([]);
});

test('a call in the text is run, and replayed as a real one', async () => {
  const run = await startRun([`\`\`\`json\n${CALL}\n\`\`\``]);
  expect((await run.prompt()).source).toBe(ARGS.content);
  expect(run.requests[1]!.body.messages.slice(2)).toMatchObject([
    { role: 'assistant', content: '', tool_calls: [{ function: { name: 'write' } }] },
    { role: 'tool' },
  ]);
});

test('malformed calls are reported to the model, are paid for, and never poison the history', async () => {
  const run = await startRun([
    { name: 'write', args: CALL.slice(0, -20) },
    `<tool_call>${CALL.slice(0, -20)}`,
    [{ name: '' }, { name: 'write file!' }],
    { name: 'functions.write', args: ARGS },
  ]);
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: ARGS.content });
  expect(run.results().map(({ ok }) => ok)).toEqual([false, false, false, false, true]);
  for (const { function: call } of run.requests
    .at(-1)!
    .body.messages.flatMap((message) => message.tool_calls ?? [])) {
    expect(call.name).toMatch(/^[\w-]{1,64}$/);
    expect(JSON.parse(call.arguments)).toBeTypeOf('object');
  }
  expect(run.ledger.usage()).toMatchObject({ inputTokens: 500, outputTokens: 100 });
});

test('a stream cut halfway is retried, and its half is not kept', async () => {
  const run = await startRun([cutAfter('Half a thou'), { name: 'write', args: ARGS }]);
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: ARGS.content });
  expect(JSON.stringify(run.requests)).not.toContain('Half a thou');
  expect(run.ledger.takeFailure()).toBeNull();
});

test('retries do not multiply across the SDK, pi and the proxy', async () => {
  const run = await startRun((_, index) => (index % 2 ? cutAfter('Half') : answers(500, { error: 'Oops' })));
  expect((await run.prompt()).end).toBe('model_error');
  expect(run.requests).toHaveLength(MOST_RETRIES + 1);
  expect(run.ledger.takeFailure()?.reason).toBe('model_unavailable');
});

test('a closed port ends the turn with the cause', async () => {
  const run = await startRun([], withSettings({ OPENAI_BASE_URL: await closedPort() }));
  expect(await run.prompt()).toMatchObject({
    end: 'model_error',
    detail: expect.stringContaining('OPENAI_BASE_URL'),
  });
  expect(run.ledger.waitedMs()).toBeLessThan(2000);
});

test('text and reasoning are reported in a few joined pieces', async () => {
  const deltas = ['reasoning_content', 'content'].flatMap((field) =>
    Array(200).fill(chunk({ [field]: 'a' })),
  );
  const run = await startRun([streams(...deltas, chunk({}, 'stop'))]);
  expect((await run.prompt()).end).toBe('finished');
  const all = (type: string) =>
    run
      .activities()
      .flatMap((activity) => (activity.type === type && 'text' in activity ? activity.text : []))
      .join('');
  expect([all('thinking'), all('text')]).toEqual(['a'.repeat(200), 'a'.repeat(200)]);
  expect(run.activities().length).toBeLessThan(50);
});

test("pi speaks Anthropic's protocol, with caching, signed thinking and a retried cut", async () => {
  const events = anthropicEvents(
    [
      [
        { type: 'thinking', thinking: 'Hm.' },
        { type: 'signature_delta', signature: 'signed' },
      ],
      [
        { type: 'tool_use', id: 'toolu_1', name: 'write', input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(ARGS) },
      ],
    ],
    'tool_use',
  );
  const run = await startRun(
    [streams(...events.slice(0, 4)), streams(...events), streams(...anthropicText('Done.'))],
    ANTHROPIC,
  );
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: ARGS.content });
  expect(run.requests[2]!.body).toMatchObject({
    system: [{ cache_control: { type: 'ephemeral' } }],
    messages: [
      {},
      { content: [{ signature: 'signed' }, { input: ARGS }] },
      { content: [{ tool_use_id: 'toolu_1' }] },
    ],
  });
});

test("the runner's own client speaks Responses, with reasoning that goes back encrypted", async () => {
  const run = await startRun(openAi(), withSettings({ CODEMODE_MODEL: 'gpt-6-astra' }));
  expect((await run.prompt()).end).toBe('finished');
  expect(run.requests.map(({ path }) => path)).toEqual(['/v1/responses', '/v1/responses']);
  expect(run.requests[1]!.body.input).toContainEqual(
    expect.objectContaining({ encrypted_content: expect.any(String) }),
  );
});

test('a call that the output limit cut off is not run, and the model can try again', async () => {
  const half = {
    index: 0,
    id: 'a',
    function: { name: 'write', arguments: JSON.stringify(ARGS).slice(0, -20) },
  };
  const run = await startRun([
    streams(chunk({ tool_calls: [half] }, 'length')),
    { name: 'write', args: ARGS },
  ]);
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: ARGS.content });
  expect(run.results().map(({ ok }) => ok)).toEqual([false, true]);
  expect(run.ledger.takeFailure()).toBeNull();
});
