import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { FunctionSignature, DeclaredFunction, ValueType } from '#core/scenario/function-signature.ts';
import { tagOf } from '#core/value/value.ts';

const ROLES = {
  args: ['args', 'arguments'],
  expect: [
    'expect',
    'expected',
    'expectedvalue',
    'expectedoutput',
    'expectedresult',
    'output',
    'result',
    'returns',
  ],
  throws: ['throws', 'error', 'expectederror'],
  hidden: ['hidden'],
  name: ['name', 'label', 'description'],
  note: ['note', 'notes', 'comment', 'comments', 'remark', 'remarks'],
};
type ColumnRole = keyof typeof ROLES;

const TYPE_NAMES = new Map<string, ValueType>([
  ...(['text', 'number', 'boolean', 'bigint', 'date', 'value'] as const).map((type) => [type, type] as const),
  ['string', 'text'],
  ['json', 'value'],
]);

export interface Column {
  heading: string;
  /** A number is the position of the argument that the column holds. */
  role: ColumnRole | number;
  /** Null when neither the heading, nor the reference, nor the scenario's fixtures tell. */
  type: ValueType | null;
  /** Whether the heading gave the type, as in `zip:text`. */
  stated: boolean;
  /** Whether text may also be null or undefined. Null when nothing tells. */
  nullable: boolean | null;
  optional: boolean;
  /** Whether the reference's types say that the argument cannot be left out. */
  required: boolean;
}

export const holdsValues = ({ role }: Column): boolean => typeof role === 'number' || role === 'expect';

/** Longer text is no heading that means anything. */
const KEY_CHARS = 200;

const keyOf = (name: string): string =>
  name
    .slice(0, KEY_CHARS)
    .toLowerCase()
    .replace(/[\s_"-]/g, '');

function splitHeading(heading: string): { key: string; type: ValueType | undefined } {
  const [, name = '', suffix = ''] = /^(.*):([^:]*)$/s.exec(heading) ?? [];
  const type = TYPE_NAMES.get(keyOf(suffix));
  return { key: keyOf(type ? name : heading), type };
}

function roleOf(key: string): ColumnRole | undefined {
  return (Object.keys(ROLES) as ColumnRole[]).find((role) => ROLES[role].includes(key));
}

/** Matches headings to what a function takes and returns. */
export class Headings {
  readonly #declared: DeclaredFunction;
  readonly #note: (text: string) => void;
  readonly #signature: FunctionSignature | null;
  readonly #parameterKeys: string[];

  constructor(declared: DeclaredFunction, signature: FunctionSignature | null, note: (text: string) => void) {
    this.#note = note;
    this.#declared = declared;
    this.#signature = signature;
    this.#parameterKeys = signature?.parameters.map(({ name }) => keyOf(name)) ?? [];
  }

  /** How much a row reads like a header. One everyday word, such as "result", may as well be a fixture's value. */
  lookOf(cells: string[]): 'header' | 'likely' | 'possible' | null {
    const keys = cells.map((cell) => splitHeading(cell).key).filter(Boolean);
    const parameters = this.#parameterKeys;
    const known = new Set(keys.filter((key) => roleOf(key) || parameters.includes(key) || key === 'input'));
    const hasNumber = keys.some((key) => Number.isFinite(Number(key)));
    const expects = keys.length > 1 && keys.some((key) => roleOf(key) && key.startsWith('expect'));
    if (expects) return hasNumber ? 'possible' : 'header';
    const namesInputs =
      keys.some((key) => roleOf(key) === 'args') ||
      (parameters.length > 0 && parameters.every((key) => known.has(key)));
    const namesResult = keys.length > 1 && keys.some((key) => roleOf(key) === 'expect' || key === 'throws');
    if (hasNumber || !(namesInputs || namesResult || known.has('error'))) return null;
    return known.size > 1 ? 'likely' : namesInputs || namesResult ? 'possible' : null;
  }

  /** Whether a row of words could be the function's arguments and its result. */
  mayBeFixture(cells: string[]): boolean {
    const count = this.#signature?.parameters.length;
    const types = cells.map((_, at) => this.#typeOf(at === count ? 'expect' : at).type);
    return this.assumed(cells.length) !== null && types.every((type) => type === null || type === 'text');
  }

  /** For rows with no header: the parameters and then the result, if the function has that many. */
  assumed(width: number): string[] | null {
    const names = this.#signature?.parameters.map(({ name }) => name);
    return names && (width === names.length || width === names.length + 1)
      ? [...names, 'expect'].slice(0, width)
      : null;
  }

  columns(headings: string[]): Column[] {
    if (headings.length > LIMITS.columns)
      throw new Refusal(
        `There are ${headings.length} columns or keys, and the limit is ${LIMITS.columns}. Put an argument's own keys inside args`,
      );
    const parts = headings.map(splitHeading);
    const roles = this.#roles(
      parts.map(({ key }) => key),
      headings,
    );
    if (!roles.includes('args')) this.#checkArguments(roles, headings);

    return roles.map((role, index) => {
      const heading = clip(headings[index]?.trim() ?? '', 40);
      if (role !== 'note' && roles.indexOf(role) !== index)
        throw new Refusal(
          `The columns ${headings[roles.indexOf(role)]} and ${heading} mean the same. Remove one`,
        );
      const stated = parts[index]?.type;
      const parameter = typeof role === 'number' ? this.#signature?.parameters[role] : undefined;
      const { type, nullable } = this.#typeOf(role);
      return {
        heading,
        role,
        type: stated ?? type,
        stated: stated !== undefined,
        nullable,
        optional: parameter?.optional ?? false,
        required: parameter !== undefined && parameter.type !== null && !parameter.optional,
      };
    });
  }

  /** Refuses to leave out an argument that is needed, or that a column such as `name` may be meant for. */
  #checkArguments(roles: Column['role'][], headings: string[]): void {
    const given = roles.filter((role) => typeof role === 'number');
    const label = headings[roles.findIndex((role) => role === 'name' || role === 'note')]?.trim();
    const byPosition = given.some(
      (at) => !headings.some((heading) => splitHeading(heading).key === this.#parameterKeys[at]),
    );
    const counts = (this.#declared.fixtures ?? []).map(({ args }) => args.length);
    const fewest = counts.length > 0 ? Math.min(...counts) : 0;
    const parameters =
      this.#signature?.parameters ??
      Array.from({ length: Math.min(fewest, given.length + 1) }, (_, at) => ({
        name: `number ${at + 1}`,
        type: null,
        optional: false,
      }));

    for (const [at, { name, type, optional }] of parameters.entries()) {
      if (given.includes(at)) continue;
      const skipped = given.some((other) => other > at);
      const missing = `There is no column for the argument ${name}`;
      if (label && (!optional || skipped || byPosition))
        throw new Refusal(
          `${missing}, and the column ${label} may be that or a label. Head each argument's column with its name, or use args`,
        );
      if (!optional && (type !== null || skipped)) throw new Refusal(missing);
      if (!optional) this.#note(`${missing}, so the calls leave it out.`);
    }
  }

  #roles(keys: string[], headings: string[]): Column['role'][] {
    const listed = keys.some((key) => roleOf(key) === 'args' && !this.#parameterKeys.includes(key));
    const roles = keys.map((key) => {
      const position = listed ? -1 : this.#parameterKeys.indexOf(key);
      return position >= 0 ? position : roleOf(key);
    });
    const unknown = [...roles.keys()].filter((index) => roles[index] === undefined);
    const named = roles.filter((role) => typeof role === 'number').length;
    const parameters = this.#signature?.parameters;
    const names = parameters?.map(({ name }) => name).join(', ');

    // With every parameter named, a last column more can only be the result.
    const isLast = unknown.length === 1 && unknown[0] === keys.length - 1;
    if (
      isLast &&
      named > 0 &&
      named === parameters?.length &&
      !parameters.at(-1)?.rest &&
      !roles.includes('expect')
    ) {
      this.#note(`${clip(headings.at(-1) ?? '', 40)} was taken to be the expected value.`);
      return roles.map((role) => role ?? 'expect');
    }
    // Beside columns that go by name, a stray one such as `id` must not become an optional argument.
    const open = parameters?.filter(({ optional }, at) => !roles.includes(at) && !(optional && named > 0));
    const room = listed ? 0 : !open || parameters?.at(-1)?.rest ? Infinity : open.length;
    if (unknown.length > room) {
      const extra = unknown.map((index) => clip(headings[index] ?? '', 40)).join(', ');
      const takes = listed ? 'args holds the arguments' : `the function takes (${names})`;
      throw new Refusal(
        `There is no use for the columns ${extra}: ${takes}. Rename them, remove them, or head them "notes"`,
      );
    }
    if (!listed && named + unknown.length === 0 && parameters?.length !== 0)
      throw new Refusal('No column holds an argument. Add one named args, or one for each argument');

    let next = 0;
    return roles.map((role, index) => {
      if (role !== undefined) return role;
      while (roles.includes(next)) next++;
      if (parameters?.length !== 1 && unknown.length + named > 1)
        this.#note(`${clip(headings[index]?.trim() ?? '', 40)} was taken to be argument ${next + 1}.`);
      return next++;
    });
  }

  #typeOf(role: Column['role']): Pick<Column, 'type' | 'nullable'> {
    const isArgument = typeof role === 'number';
    if (!isArgument && role !== 'expect') return { type: null, nullable: null };
    const declared = isArgument ? this.#signature?.parameters[role] : this.#signature?.returns;
    if (declared?.type) return declared;
    const examples = (this.#declared.fixtures ?? [])
      .filter((fixture) => 'expect' in fixture)
      .map((fixture) => (isArgument ? fixture.args[role] : fixture.expect))
      .filter((example) => example !== undefined);
    const present = examples.filter((example) => example !== null && tagOf(example)?.[0] !== '$undefined');
    const [type, ...others] = new Set(present.map((example) => typeof example));
    return {
      type: others.length === 0 ? (TYPE_NAMES.get(type ?? '') ?? null) : null,
      nullable: declared?.nullable || present.length < examples.length || null,
    };
  }
}
