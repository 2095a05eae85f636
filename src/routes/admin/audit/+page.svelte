<script lang="ts">
  import Exports from '#lib/admin/Exports.svelte';
  import { showTime } from '#lib/components/format.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<svelte:head><title>Audit log · Admin · Molt</title></svelte:head>

<div class="flex flex-wrap items-center justify-between gap-3">
  <div>
    <h1 class="title">Audit log</h1>
    <p class="text-muted mt-1 text-sm">Every change, sign-in and export, newest first.</p>
  </div>
  <Exports label="Export the log" query={{ table: 'audit' }} />
</div>

<ol class="panel divide-line divide-y text-sm">
  {#each data.entries as { seq, at, actor, request, detail } (seq)}
    <li
      class="grid grid-cols-[auto_1fr] items-baseline gap-x-4 px-4 py-2 wrap-anywhere lg:grid-cols-[10rem_9rem_1fr_1fr]"
    >
      <span class="text-muted text-xs tabular-nums">{showTime(at)}</span>
      <span class="font-medium">{actor}</span>
      <span class="max-lg:col-span-2">{detail}</span>
      <code class="text-muted text-xs max-lg:col-span-2">{request}</code>
    </li>
  {:else}
    <li class="empty">Nothing has been recorded.</li>
  {/each}
</ol>
<nav aria-label="Pages" class="flex gap-2">
  {#if data.cursor}<a class="button" href="/admin/audit">Newest</a>{/if}
  {#if data.next}<a class="button ml-auto" href="?cursor={data.next}">Older</a>{/if}
</nav>
