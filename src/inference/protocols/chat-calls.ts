import { parseJson, textOf } from '#core/value/untyped-json.ts';
import { randomId } from '#core/random.ts';
import { isFields } from '#core/value/value.ts';
import type { JsonObject } from '../json.ts';

interface Call {
  index: unknown;
  id: string;
  name: string;
  args: string;
  /** Where Gemini puts a call's thought signature. */
  extra?: JsonObject;
}

const isWhole = ({ args }: Call): boolean => isFields(parseJson(args));

/** Puts tool calls back together from deltas whose ids, indexes and arguments cannot be relied on. */
export class ToolCalls {
  readonly #calls: Call[] = [];

  /** `whole` marks a call from a reply that was not streamed, which never continues another. */
  add(delta: JsonObject, whole: boolean): void {
    // Workers AI's older models put the name and arguments at the top.
    const target = isFields(delta.function) ? delta.function : delta;
    const given = target.arguments ?? '';
    const piece: Call = {
      index: delta.index ?? undefined,
      id: textOf(delta.id),
      name: textOf(target.name),
      args: typeof given === 'string' ? given : JSON.stringify(given),
      ...(isFields(delta.extra_content) && { extra: { extra_content: delta.extra_content } }),
    };
    const call = whole ? undefined : this.#continuedBy(piece);
    if (!call) {
      this.#calls.push(piece);
      return;
    }
    call.id ||= piece.id;
    call.name ||= piece.name;
    call.extra ??= piece.extra;
    // An empty object before the real arguments is a placeholder.
    call.args = call.args === '{}' && piece.args.startsWith('{') ? piece.args : call.args + piece.args;
  }

  #continuedBy({ index, id, name, args }: Call): Call | undefined {
    const candidates = this.#calls.filter((call) => index === undefined || call.index === index);
    const call = candidates.findLast((other) => id && other.id === id) ?? candidates.at(-1);
    if (!call || !name || !call.name) return call;
    // Some servers repeat the name on every delta, and some give every call the same index or id.
    const another = name !== call.name || (id && call.id && id !== call.id);
    const startsOver = (args.startsWith('{') || (args === '' && id === '')) && isWhole(call);
    return another || startsOver ? undefined : call;
  }

  get count(): number {
    return this.#calls.length;
  }

  get allWhole(): boolean {
    return this.count > 0 && this.#calls.every(isWhole);
  }

  /** Strict calls, and their other fields by id. Malformed arguments stay as written, for the agent to report to the model. */
  finish(): { calls: JsonObject[]; extras: Record<string, JsonObject> } {
    const ids = new Set<string>();
    const extras: [string, JsonObject][] = [];
    const calls = this.#calls.map(({ id: given, name, args, extra }) => {
      const id = given && !ids.has(given) ? given : randomId().slice(0, 9);
      ids.add(id);
      if (extra) extras.push([id, extra]);
      const parsed = args.trim() === '' ? null : parseJson(args);
      // A string here is the arguments encoded twice.
      const text = parsed === null ? '{}' : typeof parsed === 'string' ? parsed : args;
      return { id, type: 'function', function: { name, arguments: text }, ...extra };
    });
    return { calls, extras: Object.fromEntries(extras) };
  }
}
