<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import Exports from '#lib/admin/Exports.svelte';
  import Pager from '#lib/components/Pager.svelte';
  import Filters from '#lib/gallery/Filters.svelte';
  import ListHeading from '#lib/gallery/ListHeading.svelte';
  import RunRows from '#lib/gallery/RunRows.svelte';
  import Selection from '#lib/gallery/Selection.svelte';
  import { selectionOf } from '#lib/gallery/selection.svelte.ts';
  import { refreshUntilEnded } from '#lib/page/poll.svelte.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { runs, next, total, filter, suggestions } = $derived(data);
  const member = $derived(data.caller !== null);
  const selected = selectionOf(() => filter);
  refreshUntilEnded(() => runs);
</script>

<div class="space-y-3">
  <ListHeading list="gallery" {filter} {member} />
  <Filters list="gallery" {filter} {suggestions} />
  <div>
    <Selection {runs} {total} {selected} {member}>
      {#if member && total > 0}
        <Exports
          label="Export {plural(total, 'run')}"
          path="/api/runs/export"
          query={{ ...filter, cursor: '', partial: 1 }}
        />
      {/if}
    </Selection>
    <div class="panel">
      {#if runs.length > 0}
        <RunRows {runs} {selected} place={{ ...filter, via: 'gallery' }} />
      {:else if Object.keys(filter).length > 0}
        <p class="empty">No run matches. <a class="link" href="/gallery">Show them all</a></p>
      {:else if member}
        <p class="empty">No runs yet. <a class="link" href="/">Run a scenario</a></p>
      {:else}
        <p class="empty">Nothing has been shared yet.</p>
      {/if}
    </div>
  </div>
  <Pager {next} />
</div>
