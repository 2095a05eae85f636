import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { signatureOf, type Tool, type ValueType } from '#core/scenario/function-signature.ts';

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
type Role = keyof typeof ROLES;

const TYPE_NAMES = new Map<string, ValueType>([
  ...(['text', 'number', 'boolean', 'bigint', 'date', 'value'] as const).map((type) => [type, type] as const),
  ['string', 'text'],
  ['json', 'value'],
]);

export interface Column {
  heading: string;
  /** A number is the position of the argument that the column holds. */
  role: Role | number;
  /** Null when neither the heading, nor the reference, nor the scenario's fixtures tell. */
  type: ValueType | null;
  /** Whether the heading gave the type, as in `zip:text`. */
  stated: boolean;
  optional: boolean;
  /** Whether the reference's types say that the argument cannot be left out. */
  required: boolean;
}

const keyOf = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

function splitHeading(heading: string): { key: string; type: ValueType | undefined } {
  const [, name = '', suffix = ''] = /^(.*):([^:]*)$/s.exec(heading) ?? [];
  const type = TYPE_NAMES.get(keyOf(suffix));
  return { key: keyOf(type ? name : heading), type };
}

function roleOf(key: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].includes(key));
}

/** Matches headings to what a tool takes and returns. */
export class Headings {
  readonly #tool: Tool;
  readonly #notes: string[];
  readonly #signature;
  readonly #parameterKeys: string[];

  constructor(tool: Tool, notes: string[]) {
    this.#notes = notes;
    this.#tool = tool;
    this.#signature = signatureOf(tool);
    this.#parameterKeys = this.#signature?.parameters.map(({ name }) => keyOf(name)) ?? [];
  }

  /** A header names an expectation, or starts with every parameter. */
  isHeader(cells: string[]): boolean {
    const keys = cells.map((cell) => splitHeading(cell).key).filter(Boolean);
    const parameters = this.#parameterKeys;
    if (parameters.length > 0 && parameters.every((key, index) => key === keys[index])) return true;
    // Beside a number, an everyday word such as "error" is a fixture's value.
    const hasNumber = keys.some((key) => Number.isFinite(Number(key)));
    const namesExpectation = (key: string): boolean =>
      /^(expect|throws)$/.test(roleOf(key) ?? '') && (!hasNumber || /^(expect|throws)/.test(key));
    return keys.some((key) => roleOf(key) === 'args' || (keys.length > 1 && namesExpectation(key)));
  }

  /** For rows with no header: the parameters and then the result, if the tool has that many. */
  assumed(width: number): string[] | null {
    const names = this.#signature?.parameters.map(({ name }) => name);
    return names && (width === names.length || width === names.length + 1)
      ? [...names, 'expect'].slice(0, width)
      : null;
  }

  columns(headings: string[]): Column[] {
    const parts = headings.map(splitHeading);
    const roles = this.#roles(
      parts.map(({ key }) => key),
      headings,
    );
    const required = (this.#signature?.parameters ?? []).map(
      ({ type, optional }) => type !== null && !optional,
    );
    const missing = this.#signature?.parameters.find((_, at) => required[at] && !roles.includes(at));
    if (missing && !roles.includes('args'))
      throw new Refusal(`There is no column for the argument ${missing.name}`);

    return roles.map((role, index) => {
      const heading = clip(headings[index]?.trim() ?? '', 40);
      if (role !== 'note' && roles.indexOf(role) !== index)
        throw new Refusal(
          `The columns ${headings[roles.indexOf(role)]} and ${heading} mean the same. Remove one`,
        );
      const stated = parts[index]?.type;
      const optional = typeof role === 'number' && (this.#signature?.parameters[role]?.optional ?? false);
      return {
        heading,
        role,
        type: stated ?? this.#typeOf(role),
        stated: stated !== undefined,
        optional,
        required: typeof role === 'number' && required[role] === true,
      };
    });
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

    // With every parameter named, one column more can only be the result.
    if (unknown.length === 1 && named > 0 && named === parameters?.length && !roles.includes('expect'))
      return roles.map((role) => role ?? 'expect');
    // Beside columns that go by name, a stray one such as `id` must not become an optional argument.
    const open = parameters?.filter(({ optional }, at) => !roles.includes(at) && !(optional && named > 0));
    const room = listed ? 0 : !open || parameters?.at(-1)?.rest ? Infinity : open.length;
    if (unknown.length > room) {
      const extra = unknown.map((index) => clip(headings[index] ?? '', 40)).join(', ');
      const takes = listed ? 'args holds the arguments' : `the tool takes (${names})`;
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
        this.#notes.push(`${headings[index]} was taken to be argument ${next + 1}.`);
      return next++;
    });
  }

  #typeOf(role: Column['role']): ValueType | null {
    const isArgument = typeof role === 'number';
    if (!isArgument && role !== 'expect') return null;
    const declared = isArgument ? this.#signature?.parameters[role]?.type : this.#signature?.returns;
    if (declared) return declared;
    const examples = (this.#tool.fixtures ?? [])
      .filter((fixture) => 'expect' in fixture)
      .map((fixture) => (isArgument ? fixture.args[role] : fixture.expect))
      .filter((example) => example !== undefined && example !== null);
    const [type, ...others] = new Set(examples.map((example) => typeof example));
    return others.length === 0 ? (TYPE_NAMES.get(type ?? '') ?? null) : null;
  }
}
