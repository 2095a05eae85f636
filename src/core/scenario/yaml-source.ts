import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
  type Document,
} from 'yaml';
import { clip } from '../text/describe.ts';
import { messageOf, type Problem } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { numberTrouble } from '../value/literal.ts';
import { refuseProblems, type FieldPath } from '../validate.ts';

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

/** Reads YAML or JSON, and refuses whatever would come out as something other than what was written. */
export function readYaml(text: string, subject: string, firstLine = 1): YamlSource {
  const lines = new LineCounter();
  const yaml = text.replace(/\r\n?/g, '\n');
  const document = parseDocument(yaml, {
    lineCounter: lines,
    prettyErrors: false,
    stringKeys: true,
    merge: true,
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
  if (tooDeep) report(`is nested more than ${LIMITS.valueDepth} levels deep`, tooDeep.pos[0]);
  else for (const { message, pos } of complaints) report(pastedAt(yaml, pos[0]) ?? message, pos[0]);
  if (problems.length > 0) throw refuseProblems(subject, problems);

  visit(document, {
    Scalar(_, scalar) {
      const { value, source = '', range } = scalar;
      const trouble = typeof value === 'number' && numberTrouble(source, value);
      if (trouble) {
        const written = clip(source, 40);
        const bigint = /^-?[1-9]\d*$/.test(source) ? `, or { $bigint: "${written}" } for a BigInt` : '';
        report(`${written} ${trouble}. Write "${written}" for text${bigint}`, range?.[0]);
      }
      // JSON, in which scenarios travel, drops the sign.
      if (Object.is(value, -0)) scalar.value = { $number: '-0' };
    },
  });
  if (problems.length > 0) throw refuseProblems(subject, problems);

  try {
    return {
      data: document.toJS({ maxAliasCount: LIMITS.yamlAliases }),
      lineOf: (path) => lineAt(offsetOf(document, path)),
      spellingOf(path) {
        const node = document.getIn(path, true);
        return isScalar(node) ? node.source : undefined;
      },
    };
  } catch (error) {
    throw refuseProblems(subject, [{ field: '', message: messageOf(error) }]);
  }
}

/** What pasting from a web page or a chat has left on the line, which the parser's own words would not name. */
function pastedAt(source: string, offset: number): string | undefined {
  const [line = ''] = source.slice(source.lastIndexOf('\n', offset) + 1, offset + 200).split('\n', 1);
  if (line.startsWith('```')) return 'is a Markdown fence. Remove it';
  if (/(^ *-?|:)\u00a0/.test(line))
    return 'has a no-break space (U+00A0). Type an ordinary space in its place';
}

/** Where the field starts, or its nearest parent when the field is missing. */
function offsetOf(document: Document, path: FieldPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (!isCollection(node)) break;
    const start = isMap(node)
      ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key
      : node.get(key, true);
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = node.get(key, true);
  }
  return offset;
}
