import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DONE, readEvents } from '#inference/events.ts';
import { ChatReply } from '#inference/protocols/chat-reply.ts';
import { MessagesReply } from '#inference/protocols/messages-reply.ts';
import { answers, chunk, sse, streams, type Turn } from '../support/model-server.ts';
import { readReply, startProxy } from './harness.ts';

const call = (name: string | undefined, args: unknown, rest: object = { index: 0 }) =>
  chunk({ tool_calls: [{ ...rest, function: { name, arguments: args } }] });
const A = ['read', '{"path":"a"}'];
const B = ['read', '{"path":"b"}'];
const whole = [A, B].map(([name, args]) => ({ function: { name, arguments: args } }));

test.each<[string, Turn, string[][]]>([
  ['arguments as an object', streams(call('read', { path: 'a' }), '[DONE]'), [A]],
  ['arguments encoded twice', streams(call('read', JSON.stringify(A[1])), '[DONE]'), [A]],
  [
    'empty arguments',
    streams(call('verify', ''), call('verify', null, { index: 1 }), '[DONE]'),
    [
      ['verify', '{}'],
      ['verify', '{}'],
    ],
  ],
  ['a placeholder before the arguments', streams(call('read', '{}'), call(undefined, A[1]), '[DONE]'), [A]],
  ['malformed arguments', streams(call('read', '{"path":'), '[DONE]'), [['read', '{"path":']]],
  ['parallel calls all at index 0', streams(call('read', A[1]), call('read', B[1]), '[DONE]'), [A, B]],
  [
    'interleaved calls',
    streams(call('read', '{"path":'), call('read', B[1], { index: 1 }), call(undefined, '"a"}'), '[DONE]'),
    [A, B],
  ],
  ['a finish_reason of stop', streams(call('read', A[1]), chunk({}, 'stop')), [A]],
  ['no finish_reason and no end marker', streams(call('read', A[1])), [A]],
  [
    'plain JSON for a stream',
    answers(200, { choices: [{ message: { content: null, tool_calls: whole } }] }),
    [A, B],
  ],
  [
    "Workers AI's own shape",
    answers(200, { response: null, tool_calls: [{ name: 'read', arguments: { path: 'a' } }] }),
    [A],
  ],
])('a reply with %s arrives as strict tool calls', async (_, turn, calls) => {
  const { ask, requests } = await startProxy([turn]);
  const reply = await ask();
  expect(reply).toMatchObject({ calls, finish: 'tool_calls' });
  expect(new Set(reply.ids.filter(Boolean)).size).toBe(calls.length);
  expect(requests).toHaveLength(1);
});

test.each([
  ['running counts', [1, 2, 7], 7],
  ["each delta's share", [1, 1, 1], 3],
])('usage on every delta, as %s, is counted once', async (_, counts, outputTokens) => {
  const deltas = counts.map((completion_tokens) => ({
    ...chunk({ content: 'a' }),
    usage: { prompt_tokens: 9, completion_tokens },
  }));
  const { ask, ledger } = await startProxy([streams(...deltas, '[DONE]')]);
  await ask();
  expect(ledger.usage()).toMatchObject({ inputTokens: 9, outputTokens });
});

test('a ping shows that the model is at work only while it thinks unseen', () => {
  const reply = new MessagesReply();
  const pingAfter = (event: object) => (
    reply.push({ index: 0, ...event }),
    reply.push({ type: 'ping' }).output
  );
  expect([
    pingAfter({ type: 'message_start' }),
    pingAfter({ type: 'content_block_start', content_block: { type: 'thinking' } }),
    pingAfter({ type: 'content_block_stop' }),
  ]).toEqual([false, true, false]);
});

const slices = (length: number, size: number): number[][] =>
  Array.from({ length: Math.ceil(length / size) }, (_, at) => [at * size, (at + 1) * size]);

test('text and calls come out the same, however a server numbers and splits them', async () => {
  const dialect = fc.record({
    text: fc.string({ unit: 'grapheme' }),
    calls: fc.array(
      fc.tuple(
        fc.constantFrom('read', 'write'),
        fc.record({ path: fc.jsonValue() }).map((args) => JSON.stringify(args)),
      ),
      { maxLength: 4 },
    ),
    index: fc.constantFrom('counted', 'zero', 'absent'),
    id: fc.constantFrom('own', 'shared', 'absent'),
    repeatsHead: fc.boolean(),
    finish: fc.constantFrom(null, 'stop', 'tool_calls'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    pieceChars: fc.integer({ min: 1, max: 30 }),
    packetBytes: fc.integer({ min: 5, max: 500 }),
  });
  const property = fc.asyncProperty(dialect, async ({ text, calls, index, id, repeatsHead, ...wire }) => {
    const deltas = calls.flatMap(([name, args], at) =>
      slices(args.length, wire.pieceChars).map(([from, to]) => {
        const head = from === 0 || repeatsHead;
        return call(head ? name : undefined, args.slice(from, to), {
          index: { counted: at, zero: 0, absent: undefined }[index],
          id: head ? { own: `id${at}`, shared: 'id', absent: undefined }[id] : undefined,
        });
      }),
    );
    const bytes = Buffer.from(
      sse(chunk({ content: text }), ...deltas, chunk({}, wire.finish), '[DONE]').replaceAll(
        '\n',
        wire.lineEnd,
      ),
    );
    const packets = ReadableStream.from(
      slices(bytes.length, wire.packetBytes).map((range) => bytes.subarray(...range)),
    );
    const reply = new ChatReply('model');
    const frames: string[] = [];
    for await (const event of readEvents(packets))
      frames.push(...(event === DONE ? reply.finish() : reply.push(event).frames));
    expect(readReply(frames.join(''))).toMatchObject({
      text,
      calls,
      finish: calls.length > 0 ? 'tool_calls' : 'stop',
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
