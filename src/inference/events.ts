import { createParser } from 'eventsource-parser';
import { parseJson } from '#core/value/untyped-json.ts';
import { isFields, type Fields } from '#core/value/value.ts';
import { textOfPage } from './diagnose.ts';
import { Trouble } from './trouble.ts';

const MOST_REPLY_BYTES = 32_000_000;
/** Every reply or error that comes as one document has one of these. */
const REPLY_FIELDS = ['choices', 'response', 'result', 'tool_calls', 'type', 'object', 'error', 'errors'];

/** Stands for the `[DONE]` that ends a stream, and follows a reply that came whole. */
export const DONE = Symbol('done');
export type UpstreamEvent = Fields | typeof DONE;

function parseEvent(data: string): Fields {
  // Gemini wraps an error in a list.
  const [event] = [parseJson(data)].flat();
  if (!isFields(event)) throw new Trouble('cut', 'its JSON is incomplete');
  return event;
}

/** The events of a reply, whether it is a stream or one JSON document. Content types are too often wrong to ask. */
export async function* readEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<UpstreamEvent> {
  const decoder = new TextDecoder();
  const received: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => received.push(data.trim()) });
  function* drain(): Generator<UpstreamEvent> {
    for (const data of received.splice(0)) {
      if (data === '[DONE]') yield DONE;
      else if (data.startsWith('{')) yield parseEvent(data);
    }
  }

  let opening = '';
  let whole = '';
  let size = 0;
  for await (const bytes of body) {
    size += bytes.length;
    if (size > MOST_REPLY_BYTES) throw new Trouble('unparsable', 'the reply is too long');
    const text = decoder.decode(bytes, { stream: true });
    opening ||= text.trimStart().charAt(0);
    if (opening === '<') throw new Trouble('not_an_api', `it sent a web page: ${textOfPage(text)}`);
    if (opening === '{' || opening === '[') whole += text;
    else parser.feed(text);
    yield* drain();
  }
  if (whole) {
    const document = parseEvent(whole);
    if (!REPLY_FIELDS.some((name) => name in document)) throw new Trouble('not_an_api', whole);
    return yield* [document, DONE] as const;
  }
  // Some servers leave out the blank line after their last event.
  parser.feed('\n\n');
  yield* drain();
}
