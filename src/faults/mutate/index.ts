import { FAULT_KIND_NAMES, type FaultKind } from '#core/scenario/faults.ts';
import { applySplices, type Edit } from './edit.ts';
import { constants, offByOne } from './literals.ts';
import { swappedMethods, swappedVariables } from './names.ts';
import { arithmetic, boundaries, comparisons, logic, negatedConditions } from './operators.ts';
import { Scopes } from './scope.ts';
import { sitesOf, type Site } from './sites.ts';
import { droppedStatements } from './statements.ts';

/** The edits that each kind of fault can make at a site. */
export const MUTATIONS: Record<FaultKind, (site: Site, scopes: Scopes) => Edit[]> = {
  'off-by-one': offByOne,
  boundary: boundaries,
  comparison: comparisons,
  arithmetic,
  logic,
  'negated-condition': negatedConditions,
  constant: constants,
  'swapped-variable': swappedVariables,
  'swapped-method': swappedMethods,
  'dropped-statement': droppedStatements,
};

export interface Mutant extends Edit {
  kind: FaultKind;
  /** The whole changed module. It is built on each read, so a list of mutants stays small. */
  readonly source: string;
}

/** Every single fault of a module, in source order. Throws when the module does not parse. */
export function mutantsOf(source: string): Mutant[] {
  const sites = sitesOf(source);
  const scopes = new Scopes(sites);
  return sites.flatMap((site) =>
    FAULT_KIND_NAMES.flatMap((kind) =>
      MUTATIONS[kind](site, scopes).map((edit) => ({
        ...edit,
        kind,
        get source(): string {
          return applySplices(source, edit.splices);
        },
      })),
    ),
  );
}
