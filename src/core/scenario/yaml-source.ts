import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  Scalar,
  type Node,
  type Pair,
} from 'yaml';
import { clip } from '../text/describe.ts';
import { messageOf } from '../errors.ts';
import type { Problem } from '../problem.ts';
import { refuseProblems, type FieldPath } from '../validate.ts';
import { takeBulk } from '../value/bulk.ts';
import { numberTrouble } from '../value/number-trouble.ts';
import { expandAliases, hasTooManyTokens, TOO_DEEP, TOO_MANY } from './yaml-size.ts';

export interface YamlSource {
  data: unknown;
  lineOf(path: FieldPath): number;
  /** How the scalar at a path was written. */
  spellingOf(path: FieldPath): string | undefined;
}

/** Text that was decoded from something other than UTF-8 has already lost characters. */
export function checkEncoding(text: string, subject: string): void {
  const at = text.search(/[\0\ufffd]/);
  if (at < 0) return;
  const message = 'is not UTF-8 text. Save the file as UTF-8, and write U+0000 or U+FFFD as an escape';
  throw refuseProblems(subject, [{ field: '', message, line: text.slice(0, at).split('\n').length }]);
}

export function checkTokens(yaml: string, subject: string, advice = ''): void {
  if (hasTooManyTokens(yaml)) throw refuseProblems(subject, [{ field: '', message: TOO_MANY + advice }]);
}

function linesOf(text: string): LineCounter {
  const lines = new LineCounter();
  for (let at = 0; at >= 0; at = text.indexOf('\n', at) + 1 || -1) lines.addNewLine(at);
  return lines;
}

const MOST_COMPLAINTS = 100;

interface YamlOptions {
  firstLine?: number;
  /** Refuses a bare word, such as Python's `None`, which YAML would take for text. */
  json?: boolean;
}

/** Reads YAML or JSON, and refuses whatever would come out as something other than what was written. */
export function readYaml(text: string, subject: string, options: YamlOptions = {}): YamlSource {
  const { firstLine = 1, json = false } = options;
  const yaml = text.replace(/\r\n?/g, '\n');
  const bulk = hasTooManyTokens(yaml) ? takeBulk(yaml) : null;
  if (bulk) checkTokens(bulk.rest, subject, '. Write long lists as plain JSON, which is not counted');
  const lines = linesOf(yaml);
  const document = parseDocument(bulk?.rest ?? yaml, {
    prettyErrors: false,
    stringKeys: true,
    merge: true,
    // The parser would compare each key with every other.
    uniqueKeys: false,
  });
  const lineAt = (offset = 0): number => lines.linePos(offset).line + firstLine - 1;
  const problems: Problem[] = [];
  const report = (message: string, offset?: number): void => {
    const [line, last] = [lineAt(offset), problems.at(-1)];
    if (last?.line !== line || last.message !== message) problems.push({ field: '', message, line });
  };

  // A warning, such as an unknown tag, means that a value would be read as something else.
  const complaints = [...document.errors, ...document.warnings];
  // The parser gives up on each of the levels past its limit, and then misses their closing brackets.
  const tooDeep = complaints.find(({ code }) => code === 'RESOURCE_EXHAUSTION');
  if (tooDeep) report(TOO_DEEP, tooDeep.pos[0]);
  else
    for (const { message, pos } of complaints.slice(0, MOST_COMPLAINTS))
      report(pastedAt(yaml, pos[0]) ?? message, pos[0]);
  if (problems.length > 0) throw refuseProblems(subject, problems);

  const pairs = new Map<unknown, Map<unknown, Pair>>();
  function inspect(node: Node, isKey: boolean): Node {
    const { range } = node;
    const part = isCollection(node) && node.items.length === 0 && bulk?.parts.get(range?.[0]);
    if (part) return Object.assign(new Scalar(part), { range, source: yaml.slice(range?.[0], range?.[1]) });
    if (isMap(node)) {
      const byKey = new Map<unknown, Pair>();
      for (const pair of node.items) {
        if (!isScalar(pair.key)) continue;
        if (byKey.has(pair.key.value)) report('Map keys must be unique', pair.key.range?.[0]);
        byKey.set(pair.key.value, pair);
      }
      pairs.set(node, byKey);
    }
    if (!isScalar(node) || isKey) return node;
    const trouble = troubleWith(node, json);
    if (trouble) report(trouble, node.range?.[0]);
    // JSON, in which scenarios travel, drops the sign.
    if (Object.is(node.value, -0)) node.value = { $number: '-0' };
    return node;
  }
  expandAliases(document, inspect, (message, { range }) => {
    throw refuseProblems(subject, [{ field: '', message, line: lineAt(range?.[0]) }]);
  });
  if (problems.length > 0) throw refuseProblems(subject, problems);

  /** The node at a path, and where its field starts, or its nearest parent when the field is missing. */
  function find(path: FieldPath): { node: unknown; offset?: number } {
    let node: unknown = document.contents;
    let offset = document.contents?.range?.[0];
    for (const key of path) {
      const pair = pairs.get(node)?.get(key);
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const start = pair?.key ?? node;
      if (isNode(start)) offset = start.range?.[0] ?? offset;
    }
    return { node, offset };
  }

  try {
    return {
      data: document.toJS(),
      lineOf: (path) => lineAt(find(path).offset),
      spellingOf(path) {
        const { node } = find(path);
        return isScalar(node) ? node.source : undefined;
      },
    };
  } catch (error) {
    throw refuseProblems(subject, [{ field: '', message: messageOf(error) }]);
  }
}

function troubleWith({ value, source = '', type }: Scalar, json: boolean): string | null {
  const written = clip(source, 40);
  if (json && type === 'PLAIN' && typeof value === 'string')
    return `${written} is not JSON. Write text in quotes, null, true or false, or a tag such as { "$number": "NaN" }`;
  const trouble = typeof value === 'number' && numberTrouble(source, value);
  if (!trouble) return null;
  const bigint = /^-?[1-9]\d*$/.test(source) ? `, or { $bigint: "${written}" } for a BigInt` : '';
  return `${written} ${trouble}. Write "${written}" for text${bigint}`;
}

/** What pasting from a web page or a chat has left on the line, which the parser's own words would not name. */
function pastedAt(source: string, offset: number): string | undefined {
  const [line = ''] = source.slice(source.lastIndexOf('\n', offset) + 1, offset + 200).split('\n', 1);
  if (line.startsWith('```')) return 'is a Markdown fence. Remove it';
  if (/(^ *-?|:)\u00a0/.test(line))
    return 'has a no-break space (U+00A0). Type an ordinary space in its place';
}
