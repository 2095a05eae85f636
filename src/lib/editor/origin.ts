import type { ScenarioDetail } from '#core/scenario/saved.ts';
import type { Scenario } from '#core/scenario/scenario.ts';

/** What a draft started from. It is stored with the draft, so that a save after a reload still sees a conflict. */
export interface Basis {
  name: string | null;
  /** Null unless it is a saved version. */
  version: number | null;
  /** The newest version of that name at the time; 0 for none. */
  newest: number;
}

/** What the editor was opened on. */
export interface Origin extends Basis {
  /** The query of its address, which also names its draft. */
  query: string;
  scenario: Scenario | null;
  /** The run that it is a fork of. */
  run: string | null;
  archived: boolean;
}

export const BLANK: Origin = {
  query: '',
  scenario: null,
  name: null,
  version: null,
  newest: 0,
  run: null,
  archived: false,
};

export function originOf({ versions, ...detail }: ScenarioDetail, given = detail.name): Origin {
  return { ...detail, query: `name=${given}`, newest: versions[0]?.version ?? 0, run: null };
}
