<script lang="ts">
  import type { RunFilter } from '#core/api/runs.ts';
  import { withQuery, type Via } from '#lib/page/links.ts';

  let { list, filter, member }: { list: Via; filter: RunFilter; member: boolean } = $props();

  const NAMES = { gallery: 'Gallery', triage: 'Triage' };
</script>

<svelte:head><title>{NAMES[list]} · Molt</title></svelte:head>

<div class="flex flex-wrap items-end justify-between gap-x-6 gap-y-1">
  <h1 class="title">{NAMES[list]}</h1>
  {#if member}
    <nav class="tabs" aria-label="Views">
      {#each [['gallery', 'All runs'], ['triage', 'Failures by cause']] as [view, label] (view)}
        <a
          class="tab"
          href={withQuery(`/${view}`, { ...filter, cursor: '' })}
          aria-current={view === list ? 'page' : undefined}
        >
          {label}
        </a>
      {/each}
    </nav>
  {:else}
    <p class="text-muted text-sm">Receipts that this server's members have shared.</p>
  {/if}
</div>
