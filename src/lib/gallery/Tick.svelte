<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';

  /** Selects or clears all of `ids`. */
  let { ids, selected, label }: { ids: string[]; selected: SvelteSet<string>; label: string } = $props();

  const count = $derived(ids.filter((id) => selected.has(id)).length);

  function set(on: boolean): void {
    for (const id of ids) selected[on ? 'add' : 'delete'](id);
  }
</script>

<input
  type="checkbox"
  class="relative shrink-0"
  aria-label={label}
  indeterminate={count > 0 && count < ids.length}
  bind:checked={() => count === ids.length, set}
/>
