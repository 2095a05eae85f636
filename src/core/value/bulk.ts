import { CST, Lexer } from 'yaml';
import { LIMITS } from '../limits.ts';
import { numberTrouble } from './number-trouble.ts';
import { parseJson } from './untyped-json.ts';

// A YAML or JavaScript parser takes about a kilobyte for each value, and `JSON.parse` a few bytes. What makes a
// text huge is nearly always written by a program, as JSON, so those parts are kept from the parser.

export interface Bulk {
  /** The text with those parts emptied. Everything else keeps its offset. */
  rest: string;
  /** Each part's value, by the offset of its opening bracket. */
  parts: Map<number | undefined, unknown>;
}

interface Token {
  type: string | null;
  source: string;
  start: number;
}

interface Span {
  start: number;
  end: number;
}

/** Where JSON spells a token differently. */
type Edit = Span & { json: string };

/** A list or object whose closing bracket is still to come. */
interface Open {
  start: number;
  isJson: boolean;
  keys?: Set<unknown>;
}

/** Shorter parts would cost as much to keep track of as to parse. */
const LEAST_CHARS = 32;
/** Deeper than any valid file. */
const MOST_LEVELS = 4 * LIMITS.valueDepth;

function* tokensOf(yaml: string): Generator<Token> {
  let [start, isScalar] = [0, false];
  for (const source of new Lexer().lex(yaml)) {
    const type: Token['type'] = isScalar ? 'plain' : CST.tokenType(source);
    // These three are the lexer's own marks, and are not in the text.
    isScalar = type === 'scalar';
    const isMark = isScalar || type === 'doc-mode' || type === 'flow-error-end';
    if (!isScalar && type !== 'space' && type !== 'newline') yield { type, source, start };
    if (!isMark) start += source.length;
  }
}

function keyOf({ type, source }: Token): unknown {
  if (type === 'double-quoted-scalar') return parseJson(source);
  return type === 'plain' && /^[\p{L}\d_$].*$/u.test(source) ? source : undefined;
}

/** The outermost lists and objects that may be JSON, but for bare keys. */
function findJson(yaml: string): { spans: Span[]; edits: Edit[] } {
  const [spans, edits, open]: [Span[], Edit[], Open[]] = [[], [], []];
  const edit = ({ start, source }: Token, json: string): number =>
    edits.push({ start, end: start + source.length, json });
  let last: Token = { type: null, source: '', start: 0 };
  let key: unknown;
  let leftToParser = 0;

  /** False if YAML could read the token otherwise than JSON would, or if it belongs to a fixture's own layout. */
  function admit(token: Token, within: Open): boolean {
    const { type, source } = token;
    if (type === 'map-value-ind') {
      if (key === undefined || key === 'args' || within.keys?.has(key)) return false;
      (within.keys ??= new Set()).add(key);
      if (last.type === 'plain') edit(last, JSON.stringify(key));
      return true;
    }
    if (type !== 'plain') return type === 'comma' || type === 'double-quoted-scalar';
    const number = Number(source);
    if (Number.isNaN(number) || /^(0|-?[1-9]\d{0,14})$/.test(source)) return true;
    if (/^-0(\.0+)?$/.test(source)) edit(token, '{"$number":"-0"}');
    else if (Object.is(number, -0)) return false;
    return numberTrouble(source, number) === null;
  }

  for (const token of tokensOf(yaml)) {
    const { type, start } = token;
    const within = open.at(-1);
    if (type === 'plain' && !within?.isJson && ++leftToParser > LIMITS.fileValues) break;
    if (type === 'map-value-ind') key = keyOf(last);
    if (type === 'flow-seq-start' || type === 'flow-map-start') {
      // Messages name each argument's line and spelling, so the list of arguments is left to the parser.
      const isArgs = last.type === 'map-value-ind' && key === 'args';
      if (open.push({ start, isJson: !isArgs && last.type !== 'tag' }) > MOST_LEVELS) break;
    } else if (within && (type === 'flow-seq-end' || type === 'flow-map-end')) {
      open.pop();
      const outer = open.at(-1);
      if (outer) outer.isJson &&= within.isJson;
      if (within.isJson && start - within.start >= LEAST_CHARS) {
        spans.length = spans.findLastIndex((span) => span.start < within.start) + 1;
        spans.push({ start: within.start, end: start + 1 });
      }
    } else if (within) within.isJson &&= admit(token, within);
    last = token;
  }
  return { spans, edits };
}

/** Reads the lists and objects that are written as JSON. Whatever `JSON.parse` refuses stays in the text. */
export function takeBulk(yaml: string): Bulk {
  const { spans, edits } = findJson(yaml);
  const parts: Bulk['parts'] = new Map();
  let [rest, next] = ['', 0];
  for (const { start, end } of spans) {
    let [json, at] = ['', start];
    for (let edit = edits[next]; edit && edit.start < end; edit = edits[++next]) {
      if (edit.start < at) continue;
      json += yaml.slice(at, edit.start) + edit.json;
      at = edit.end;
    }
    const value = parseJson(json + yaml.slice(at, end));
    if (value === undefined) continue;
    parts.set(start, value);
    rest += yaml.slice(rest.length, start + 1) + ' '.repeat(end - start - 2);
  }
  return { rest: rest + yaml.slice(rest.length), parts };
}
