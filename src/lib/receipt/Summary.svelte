<script lang="ts">
  import type { Receipt } from '#core/receipt/receipt.ts';
  import { inert } from '#core/text/describe.ts';
  import Fold from '#lib/components/Fold.svelte';
  import Changes from './Changes.svelte';
  import Overfit from './Overfit.svelte';
  import Ruling from './Ruling.svelte';

  /** A receipt's first screen. */
  let { receipt }: { receipt: Receipt } = $props();
</script>

<div class="@container space-y-4">
  {#if receipt.kind === 'heal'}
    {const { fault, sources, scenario, checks } = $derived(receipt)}
    <Ruling ending={receipt}>
      <Overfit {receipt} />
      <p class="hint">
        {receipt.verdict === 'ERROR'
          ? 'An ERROR says nothing about the agent, and is left out of heal rates.'
          : "The referee is a program, not a model. It ran the code itself, out of the agent's reach."}
      </p>
    </Ruling>
    <div class="grid gap-4 empty:hidden @4xl:grid-cols-2">
      <Changes
        name={scenario.export}
        injected={fault && sources.built !== null && sources.faulted !== null
          ? { fault, before: sources.built, after: sources.faulted }
          : null}
        {checks}
        noRepair="No repair reached the referee."
      />
    </div>
  {:else}
    <Ruling ending={receipt} />
  {/if}
  {#if receipt.kind !== 'code' && receipt.agent.systemPrompt}
    <div class="panel">
      <Fold title="System prompt" note="added to the agent's own">
        <p class="px-4 py-2.5 text-sm wrap-anywhere whitespace-pre-wrap">
          {inert(receipt.agent.systemPrompt)}
        </p>
      </Fold>
    </div>
  {/if}
</div>
