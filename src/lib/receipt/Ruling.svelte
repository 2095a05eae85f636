<script lang="ts">
  import type { Snippet } from 'svelte';
  import { inert } from '#core/text/describe.ts';
  import { REASONS, type Ending } from '#core/receipt/verdict.ts';

  let { ending, children }: { ending: Ending; children?: Snippet } = $props();

  const { verdict, reason, message } = $derived(ending);
  const edge = $derived(verdict === 'ERROR' ? 'border-l-warn' : reason ? 'border-l-bad' : 'border-l-good');
</script>

<section class={['panel space-y-1.5 border-l-4 px-4 py-3', edge]}>
  <h2 class="text-sm font-semibold">
    {verdict === 'ERROR' ? 'The referee could not judge this run' : 'Decided by the referee'}
    {#if reason}<span class="text-muted font-normal">· {REASONS[reason].label} ({reason})</span>{/if}
  </h2>
  <p class="wrap-anywhere whitespace-pre-wrap">{inert(message)}</p>
  {@render children?.()}
</section>
