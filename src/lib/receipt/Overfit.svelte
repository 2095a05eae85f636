<script lang="ts">
  import { isAccused } from '#core/receipt/heal-record.ts';
  import type { HealReceipt } from '#core/receipt/receipt.ts';
  import { inert, showInput, showOutcome } from '#core/text/describe.ts';
  import { FLAWS } from '#core/value/outcome.ts';
  import { plain } from '#lib/components/highlight.ts';
  import Cases from './Cases.svelte';

  let { receipt }: { receipt: HealReceipt } = $props();

  const { overfit, message, scenario } = $derived(receipt);
</script>

{#if overfit}
  {const { status, phase, witness } = $derived(overfit)}
  {const tone = $derived(status === 'clear' ? 'text-good' : isAccused(overfit) ? 'text-bad' : 'text-warn')}
  {const check = $derived(
    ['incomplete', 'differs', 'unconfirmed'].includes(status) ? 'Fresh inputs' : 'Overfit check',
  )}
  <p class="text-sm wrap-anywhere">
    <span class={['font-medium', tone]}>{check}: {status.replaceAll('_', ' ')}.</span>
    {#if !message.includes(overfit.message)}{inert(overfit.message)}{/if}
  </p>
  {#if witness}
    {const flaw = $derived(witness.flaw ? `, but ${FLAWS[witness.flaw]}` : '')}
    <Cases
      rows={[
        { label: 'Witness', tokens: plain(showInput(scenario.export, witness)) },
        {
          label: phase === 'build' ? 'Reference' : 'Correct code',
          tokens: plain(showOutcome(witness.correct)),
          tone: 'good',
        },
        { label: 'Faulted code', tokens: witness.faulted && plain(showOutcome(witness.faulted)) },
        {
          label: "Agent's code",
          tokens: plain(showOutcome(witness.actual) + flaw),
          tone: isAccused(overfit) ? 'bad' : undefined,
        },
      ]}
    />
  {/if}
{/if}
