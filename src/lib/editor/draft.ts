import type { FaultKind } from '#core/scenario/faults.ts';
import { signaturesOf } from '#core/scenario/function-signature.ts';
import { GENERATED_FOLDER, type Scenario } from '#core/scenario/scenario.ts';
import { entryOf, isBlank, newRow, rowOf, type Row } from './rows.ts';

/** A scenario as the form holds it. An empty field stands for its default. */
export interface Draft {
  name: string;
  prompt: string;
  export: string;
  file: string;
  reference: string;
  start: 'build' | 'reference';
  fault: FaultKind | 'any' | 'replace' | 'source';
  find: string;
  replace: string;
  source: string;
  attempts: number | null;
  tolerance: number | null;
  valid: string;
  salt: string;
  rows: Row[];
  /** Text from the YAML view that the form has not taken over, because it is not valid yet. */
  yaml: string | null;
}

const lettersOf = (name: string): string => name.toLowerCase().replace(/[._-]/g, '');

/** The reference's function that is named like the scenario, or else its first. */
export function guessExport(name: string, functions: string[]): string | undefined {
  return functions.find((candidate) => lettersOf(candidate) === lettersOf(name)) ?? functions[0];
}

export function draftOf(scenario: Scenario | null): Draft {
  const { name = '', prompt = '', reference = '', salt = '', file = '', fault = 'any' } = scenario ?? {};
  const given = { find: '', replace: '', source: '', ...(typeof fault === 'object' && fault) };
  const guessed = guessExport(name, [...signaturesOf(reference).keys()]);
  return {
    ...{ name, prompt, reference, salt, ...given },
    export: scenario && scenario.export !== guessed ? scenario.export : '',
    file: file === `${GENERATED_FOLDER}/${name}.ts` ? '' : file,
    start: scenario?.start ?? 'build',
    fault: typeof fault === 'string' ? fault : 'find' in fault ? 'replace' : 'source',
    attempts: scenario?.attempts ?? null,
    tolerance: scenario?.tolerance ?? null,
    valid: scenario?.valid ?? '',
    rows: scenario?.fixtures.map(rowOf) ?? [newRow()],
    yaml: null,
  };
}

export const givesFault = ({ fault }: Draft): boolean => fault === 'replace' || fault === 'source';

/** The draft as input for `scenarioSchema`, which may well refuse it. */
export function inputOf(draft: Draft, exportName: string | undefined, rows: Row[]): Record<string, unknown> {
  const { prompt, fault, find, replace, source } = draft;
  return {
    name: draft.name.trim(),
    prompt,
    export: exportName,
    file: draft.file.trim() || undefined,
    reference: draft.reference.trim() === '' ? undefined : draft.reference,
    start: givesFault(draft) ? 'reference' : draft.start,
    fault: fault === 'replace' ? { find, replace } : fault === 'source' ? { source } : fault,
    attempts: draft.attempts ?? undefined,
    tolerance: draft.tolerance ?? undefined,
    valid: draft.valid.trim() || undefined,
    salt: draft.salt || undefined,
    fixtures: rows.map(entryOf),
  };
}

/** Equal for two drafts that say the same. */
export function fingerprintOf({ rows, ...fields }: Draft): string {
  const cells = rows
    .filter((row) => !isBlank(row))
    .map(({ name, args, expected, hidden }) => [name, args, expected, hidden]);
  return JSON.stringify([fields, cells]);
}
