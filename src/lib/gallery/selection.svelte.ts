import { SvelteMap } from 'svelte/reactivity';
import type { RunFilter, RunSummary } from '#core/api/runs.ts';

/** The selected runs, by id. They stay selected from page to page. */
export type Selected = SvelteMap<string, RunSummary>;

/** A selection that other filters empty, so that nothing is done to a run that they hide. Create it as the component starts. */
export function selectionOf(filter: () => RunFilter): Selected {
  const list = $derived(JSON.stringify({ ...filter(), cursor: undefined }));
  const selected: Selected = new SvelteMap();
  $effect(() => {
    void list;
    return () => selected.clear();
  });
  return selected;
}
