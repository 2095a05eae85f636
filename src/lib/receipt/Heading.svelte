<script lang="ts">
  import type { Snippet } from 'svelte';
  import { inert } from '#core/text/describe.ts';
  import type { RunSummary } from '#core/api/runs.ts';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { KIND_NAMES } from '#lib/page/format.ts';

  /** `children` are the actions. */
  let { run, children }: { run: RunSummary; children?: Snippet } = $props();
</script>

<div class="flex flex-wrap items-center gap-x-3 gap-y-2">
  <h1 class={['title', run.kind === 'heal' && 'font-mono']}>{inert(run.title)}</h1>
  {#if run.verdict}<VerdictBadge verdict={run.verdict} />{/if}
  <span class="tag">{KIND_NAMES[run.kind]}</span>
  <div class="flex flex-wrap items-center gap-2 max-md:w-full md:ml-auto">{@render children?.()}</div>
</div>
