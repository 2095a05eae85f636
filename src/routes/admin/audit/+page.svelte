<script lang="ts">
  import Exports from '#lib/admin/Exports.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Pager from '#lib/components/Pager.svelte';
  import { showTime } from '#lib/page/format.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<PageHeading title="Audit log" within="Admin">
  Every change, sign-in and export, newest first.
  {#snippet actions()}<Exports label="Export the log" query={{ table: 'audit' }} />{/snippet}
</PageHeading>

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
<Pager next={data.next} />
