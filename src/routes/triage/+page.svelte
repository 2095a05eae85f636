<script lang="ts">
  import Filters from '#lib/gallery/Filters.svelte';
  import Group from '#lib/gallery/Group.svelte';
  import ListHeading from '#lib/gallery/ListHeading.svelte';
  import Selection from '#lib/gallery/Selection.svelte';
  import { selectionOf } from '#lib/gallery/selection.svelte.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { groups, more, filter, suggestions } = $derived(data);
  const runs = $derived(groups.flatMap((group) => group.runs));
  const selected = selectionOf(() => filter);
</script>

<div class="space-y-3">
  <ListHeading list="triage" {filter} member />
  <Filters list="triage" {filter} {suggestions} />
  {#if more}
    <p class="notice">These are the newest {runs.length} failures. Filter to reach older ones.</p>
  {/if}
  <div>
    <Selection {runs} total={runs.length} {selected} member />
    <div class="panel divide-line divide-y">
      {#each groups as group (JSON.stringify([group.kind, group.reason, group.title, group.contender]))}
        <Group {group} {filter} {selected} />
      {:else}
        <p class="empty">{Object.keys(filter).length > 0 ? 'No failure matches.' : 'No run has failed.'}</p>
      {/each}
    </div>
  </div>
</div>
