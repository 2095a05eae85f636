import { isCollection, isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';
import { scenarioSchema, type Scenario } from './scenario.ts';
import { refuseProblems, validate, type FieldPath } from './validate.ts';

/** Reads YAML or JSON. Throws a Refusal that names the field and line of each problem. */
export function parseScenarioFile(text: string, subject = 'The scenario'): Scenario {
  const lines = new LineCounter();
  const document = parseDocument(text.replaceAll('\r\n', '\n'), {
    lineCounter: lines,
    prettyErrors: false,
    stringKeys: true,
    merge: true,
  });
  // A warning, such as an unknown tag, means that a value would be read as something else.
  const errors = [...document.errors, ...document.warnings];
  if (errors.length > 0) {
    throw refuseProblems(
      subject,
      errors.map(({ message, pos }) => ({ field: '', message, line: lines.linePos(pos[0]).line })),
    );
  }
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    throw refuseProblems(subject, [{ field: '', message: messageOf(error) }]);
  }
  if (!isMap(document.contents)) {
    throw refuseProblems(subject, [
      { field: '', message: 'must hold fields such as name, prompt and fixtures', line: 1 },
    ]);
  }
  return validate(subject, scenarioSchema, data, (path) => lines.linePos(offsetOf(document, path)).line);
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
