<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import Filters from '#lib/gallery/Filters.svelte';
  import { withQuery } from '#lib/gallery/links.ts';
  import ListHeading from '#lib/gallery/ListHeading.svelte';
  import { refreshWhile } from '#lib/gallery/refresh.svelte.ts';
  import RunRows from '#lib/gallery/RunRows.svelte';
  import Selection from '#lib/gallery/Selection.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { runs, next, filter, suggestions } = $derived(data);
  const member = $derived(data.caller !== null);
  const selected = new SvelteSet<string>();
  refreshWhile(() => runs);
</script>

<div class="space-y-3">
  <ListHeading list="gallery" {filter} {member} />
  <Filters list="gallery" {filter} {suggestions} />
  <div>
    <Selection {runs} {selected} {member} />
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
  <nav aria-label="Pages" class="flex">
    {#if filter.cursor}<a class="button" href={withQuery('/gallery', { ...filter, cursor: '' })}>
        Newest
      </a>{/if}
    {#if next}<a class="button ml-auto" href={withQuery('/gallery', { ...filter, cursor: next })}>
        Older
      </a>{/if}
  </nav>
</div>
