<script lang="ts">
  import type { RunSummary } from '#core/api/runs.ts';
  import type { Selected } from './selection.svelte.ts';

  /** Selects or clears all of `runs`. */
  let { runs, selected, label }: { runs: RunSummary[]; selected: Selected; label: string } = $props();

  const count = $derived(runs.filter(({ id }) => selected.has(id)).length);

  function set(on: boolean): void {
    for (const run of runs) {
      if (on) selected.set(run.id, run);
      else selected.delete(run.id);
    }
  }
</script>

<input
  type="checkbox"
  class="relative shrink-0"
  aria-label={label}
  indeterminate={count > 0 && count < runs.length}
  bind:checked={() => count === runs.length, set}
/>
