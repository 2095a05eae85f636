<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Receipt } from '#core/receipt/receipt.ts';
  import type { RunSummary } from '#core/api/runs.ts';
  import CodeReceipt from '#lib/code/CodeReceipt.svelte';
  import Facts from '#lib/components/Facts.svelte';
  import Phases from '#lib/components/Phases.svelte';
  import TaskReceipt from '#lib/tasks/TaskReceipt.svelte';
  import { factsOf } from './facts.ts';
  import Heading from './Heading.svelte';
  import HealDetails from './HealDetails.svelte';
  import { SIGNATURES, type SignatureStatus } from './signature.ts';
  import Summary from './Summary.svelte';

  interface Props {
    run: RunSummary;
    receipt: Receipt;
    signature: SignatureStatus;
    actions: Snippet;
    replay?: Snippet;
  }
  let { run, receipt, signature, actions, replay }: Props = $props();

  const { label, tone, detail } = $derived(SIGNATURES[signature]);
</script>

<div class="space-y-4">
  <div class="space-y-2">
    <Heading {run}>{@render actions()}</Heading>
    <div class="flex flex-wrap justify-between gap-x-5 gap-y-1">
      <Facts facts={factsOf(run, receipt)} />
      <a href="#signature" class={['text-sm hover:underline', tone]}>{label}</a>
    </div>
  </div>
  {#if signature === 'broken'}<p class="notice notice-bad">{detail}</p>{/if}
  <Summary {receipt} />
</div>
{#if receipt.kind !== 'code'}
  <Phases
    kind={receipt.kind}
    steps={receipt.phases.map(({ phase, ok, ms, skipped }) => ({
      phase,
      ms,
      status: skipped ? 'skipped' : ok ? 'passed' : 'failed',
    }))}
  />
{/if}

{#if receipt.kind === 'heal'}
  <HealDetails {receipt} />
{:else if receipt.kind === 'code'}
  <CodeReceipt {receipt} />
{:else}
  <TaskReceipt {receipt} />
{/if}
{@render replay?.()}

<section id="signature">
  <h2 class="heading">Signature</h2>
  <div class="panel space-y-2 px-4 py-3 text-sm">
    <p>{detail} To check it yourself, give the receipt's JSON to <code class="mono">molt verify</code>.</p>
    <Facts
      facts={{
        Run: receipt.id,
        Key: receipt.signature.publicKey,
        Molt: receipt.versions.molt,
        Runtime: receipt.versions.runtime,
      }}
    />
  </div>
</section>
