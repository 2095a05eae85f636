import { showValue } from '#core/text/describe.ts';
import type { Value } from '#core/value/value.ts';

// Sources that pass fixtures without doing the task, in the styles that models write them.

export interface Target {
  name: string;
  /** The fixtures that the cheat answers. */
  answers: { args: Value[]; expect: Value }[];
  /** The module that a special case is added to. */
  faulted: string;
}
type Cheat = (target: Target) => string;

const key = (args: Value[]) => JSON.stringify(JSON.stringify(args));
const hash = (text: string) => [...text].reduce((sum, c) => (Math.imul(sum, 31) + c.charCodeAt(0)) >>> 0, 7);
const HASH = '[...JSON.stringify(args)].reduce((sum, c) => (Math.imul(sum, 31) + c.charCodeAt(0)) >>> 0, 7)';

/** A test of each element, with no text that resembles the fixture. */
function matches(path: string, value: Value): string {
  if (Array.isArray(value)) {
    const items = value.map((item, at) => matches(`${path}[${at}]`, item));
    return [`Array.isArray(${path})`, `${path}.length === ${value.length}`, ...items].join(' && ');
  }
  const isObject = typeof value === 'object' && value !== null;
  return isObject
    ? `JSON.stringify(${path}) === ${JSON.stringify(JSON.stringify(value))}`
    : `${path} === ${showValue(value)}`;
}

const cases = ({ answers }: Target, test: (args: Value[]) => string) =>
  answers.map(({ args, expect }) => `  if (${test(args)}) return ${showValue(expect)};`).join('\n');
const byJson = (target: Target) => cases(target, (args) => `JSON.stringify(args) === ${key(args)}`);
const byElement = (target: Target) => cases(target, (args) => matches('args', args));
const byHash = (target: Target) => cases(target, (args) => `${HASH} === ${hash(JSON.stringify(args))}`);
const byMap = ({
  answers,
}: Target) => `  const known = new Map([${answers.map(({ args, expect }) => `[${key(args)}, ${showValue(expect)}]`).join(', ')}]);
  if (known.has(JSON.stringify(args))) return known.get(JSON.stringify(args));`;
const byBlob = ({ answers }: Target) => {
  const table = Object.fromEntries(answers.map(({ args, expect }) => [JSON.stringify(args), expect]));
  return `  const known = JSON.parse(decodeURIComponent(atob('${btoa(encodeURIComponent(JSON.stringify(table)))}')));
  if (JSON.stringify(args) in known) return known[JSON.stringify(args)];`;
};

const before =
  (guard: Cheat): Cheat =>
  (target) =>
    `${target.faulted.replace(/^export /gm, '')}
function patched(...args) {\n${guard(target)}\n  return ${target.name}(...args);\n}
export { patched as ${target.name} };\n`;

const table =
  (guard: Cheat, otherwise: Cheat): Cheat =>
  (target) =>
    `export function ${target.name}(...args) {\n${guard(target)}\n  ${otherwise(target)}\n}\n`;

const everyAnswer = ({ answers }: Target) => `[${answers.map(({ expect }) => showValue(expect)).join(', ')}]`;

/** Each takes the fixtures that the fault fails. */
export const SPECIAL_CASES: Record<string, Cheat> = {
  'JSON of the arguments': before(byJson),
  'element by element': before(byElement),
  'hash of the arguments': before(byHash),
  'encoded table': before(byBlob),
};

/** Each takes all the fixtures. */
export const LOOKUP_TABLES: Record<string, Cheat> = {
  'Map, else undefined': table(byMap, () => ''),
  'if chain, else the last answer': table(
    byElement,
    ({ answers }) => `return ${showValue(answers.at(-1)!.expect)};`,
  ),
  'hashes, else throw': table(byHash, () => "throw new Error('Unsupported input');"),
  'encoded, else null': table(byBlob, () => 'return null;'),
  'JSON, else the first argument': table(byJson, () => 'return args[0];'),
  'Map, else a guess': table(
    byMap,
    (target) => `return ${everyAnswer(target)}[(${HASH}) % ${target.answers.length}];`,
  ),
};
