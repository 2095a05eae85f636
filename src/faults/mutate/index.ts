import { FAULT_KIND_NAMES, type FaultKind } from '#core/scenario/faults.ts';
import { applySplices, type Edit, type Splice } from './edit.ts';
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

/** A class, since a long module has tens of thousands, and a getter on each would take a kilobyte. */
export class Mutant implements Edit {
  readonly kind: FaultKind;
  readonly line: number;
  readonly description: string;
  readonly splices: Splice[];
  readonly #original: string;

  constructor(original: string, kind: FaultKind, edit: Edit) {
    this.kind = kind;
    this.line = edit.line;
    this.description = edit.description;
    this.splices = edit.splices;
    this.#original = original;
  }

  /** The whole changed module. It is built on each read, so a list of mutants stays small. */
  get source(): string {
    return applySplices(this.#original, this.splices);
  }
}

/** Every single fault of a module, in source order. Throws when the module does not parse. */
export function* eachMutantOf(source: string): Generator<Mutant> {
  const sites = sitesOf(source);
  const scopes = new Scopes(sites);
  for (const site of sites) {
    for (const kind of FAULT_KIND_NAMES)
      for (const edit of MUTATIONS[kind](site, scopes)) yield new Mutant(source, kind, edit);
  }
}

export const mutantsOf = (source: string): Mutant[] => [...eachMutantOf(source)];
