<script lang="ts">
  import { inert, showCall, showOutcome } from '#core/text/describe.ts';
  import type { HealReceipt } from '#core/receipt/receipt.ts';
  import { plain } from '#lib/components/highlight.ts';
  import Cases from './Cases.svelte';

  let { receipt }: { receipt: HealReceipt } = $props();

  const { overfit, message, scenario } = $derived(receipt);
</script>

{#if overfit}
  {const { status, witness } = $derived(overfit)}
  {const tone = $derived(
    status === 'clear' ? 'text-good' : status === 'too_few_witnesses' ? 'text-warn' : 'text-bad',
  )}
  <p class="text-sm wrap-anywhere">
    <span class={['font-medium', tone]}>Overfit check: {status.replaceAll('_', ' ')}.</span>
    {#if !message.includes(overfit.message)}{inert(overfit.message)}{/if}
  </p>
  {#if witness}
    <Cases
      rows={[
        { label: 'Witness', tokens: plain(showCall(scenario.export, witness.args)) },
        { label: 'Correct code', tokens: plain(showOutcome(witness.correct)), tone: 'good' },
        { label: 'Faulted code', tokens: witness.faulted && plain(showOutcome(witness.faulted)) },
        {
          label: "Agent's code",
          tokens: plain(showOutcome(witness.actual)),
          tone: status === 'clear' ? 'good' : 'bad',
        },
      ]}
    />
  {/if}
{/if}
