import { applySplices, type Edit } from '#faults/mutate/edit.ts';
import type { Site } from '#faults/mutate/sites.ts';
import type { Program, Repair } from './program.ts';

export interface Candidate {
  source: string;
  /** What was done to the faulted source, one entry for each edit. */
  changes: string[];
}

export function* editsAt(groups: readonly Site[][], repairs: Repair[], program: Program): Generator<Edit> {
  for (const sites of groups) {
    for (const repair of repairs) for (const site of sites) yield* repair(site, program);
  }
}

/** Null when two of the edits touch the same code. */
function merged(edits: Edit[], description: string): Edit | null {
  const splices = edits.flatMap((edit) => edit.splices).sort((a, b) => a.start - b.start);
  const overlaps = splices.some(({ start }, index) => start < (splices[index - 1]?.end ?? 0));
  return overlaps ? null : { line: edits[0]?.line ?? 1, description, splices };
}

/** A mistake is often made wherever its code was copied, so each edit is also made wherever it applies. */
export function* everywhere(edits: Edit[]): Generator<Edit> {
  for (const [description, alike] of Map.groupBy(edits, (edit) => edit.description)) {
    const edit = alike.length > 1 && merged(alike, `${description} in ${alike.length} places`);
    if (edit) yield edit;
  }
}

/** Every two edits, those that are closest together first. */
export function* pairsOf(edits: Edit[]): Generator<Edit> {
  const ordered = edits.toSorted((a, b) => (a.splices[0]?.start ?? 0) - (b.splices[0]?.start ?? 0));
  for (let gap = 1; gap < ordered.length; gap++) {
    for (let index = gap; index < ordered.length; index++) {
      const [first, second] = [ordered[index - gap], ordered[index]] as [Edit, Edit];
      const edit = merged([first, second], `${first.description}, and ${second.description}`);
      if (edit) yield edit;
    }
  }
}

export function applied(base: Candidate, { line, description, splices }: Edit): Candidate {
  return {
    source: applySplices(base.source, splices),
    changes: [...base.changes, `line ${line}: ${description}`],
  };
}
