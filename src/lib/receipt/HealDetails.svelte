<script lang="ts">
  import { inert, plural, showCall, showExpectation } from '#core/text/describe.ts';
  import { failuresOf } from '#core/receipt/heal-record.ts';
  import { showDuration, showTally } from '#core/text/figures.ts';
  import type { Attempt } from '#core/receipt/heal-record.ts';
  import type { HealReceipt } from '#core/receipt/receipt.ts';
  import Code from '#lib/components/Code.svelte';
  import Fold from '#lib/components/Fold.svelte';
  import FailingCase from './FailingCase.svelte';
  import Transcript from './Transcript.svelte';

  let { receipt }: { receipt: HealReceipt } = $props();

  const { scenario, attempts, checks, transcript } = $derived(receipt);
  const ENDS: Record<Attempt['end'], string> = {
    finished: 'The agent finished',
    failed: 'The agent ended with an error',
    gave_up: 'The agent gave up',
    tool_cap: 'The agent used up its tool calls',
    model_error: 'The model failed',
    timeout: 'The time ran out',
    budget: 'The budget ran out',
  };
</script>

<section>
  <h2 class="heading">Prompt</h2>
  <div class="panel divide-line divide-y">
    <p class="px-4 py-2.5 text-sm wrap-anywhere whitespace-pre-wrap">{inert(scenario.prompt)}</p>
    <Fold
      title="Fixtures"
      note="{scenario.fixtures.length} visible, and {scenario.hidden.count} hidden that no receipt shows"
    >
      <table class="data-table table-fixed">
        <thead><tr><th>Call</th><th>Expected</th></tr></thead>
        <tbody>
          {#each scenario.fixtures as fixture, index (index)}
            <tr class="align-top">
              <td class="mono">{inert(showCall(scenario.export, fixture.args))}</td>
              <td class="mono">{inert(showExpectation(fixture))}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Fold>
  </div>
</section>

{#if attempts.length > 0}
  <section>
    <h2 class="heading">
      Attempts <span class="text-muted font-normal">· {attempts.length} of {scenario.attempts}</span>
    </h2>
    <ol class="panel divide-line divide-y text-sm">
      {#each attempts as { attempt, ok, end, ms }, index (index)}
        <li class="flex flex-wrap gap-x-3 px-4 py-2.5">
          <span class="font-medium">Attempt {attempt}</span>
          <span class={ok ? 'text-good' : 'text-bad'}>{ok ? '✓ passed' : '✗ failed'}</span>
          <span class="text-muted">{ENDS[end]} after {showDuration(ms)}</span>
        </li>
      {/each}
    </ol>
  </section>
{/if}

{#if checks.length > 0}
  <section>
    <h2 class="heading">Checks</h2>
    <div class="panel divide-line divide-y">
      {#each checks as check, index (index)}
        {const unlisted = $derived(check.visible.failed - check.visible.failures.length)}
        <Fold
          title="{check.ok ? '✓' : '✗'} {check.phase}{check.attempt ? `, attempt ${check.attempt}` : ''}"
          note={showTally(check)}
        >
          <Code source={check.source} />
          {#each failuresOf(check) as failure (failure.index)}
            <div class="border-line border-t px-4 py-2"><FailingCase name={scenario.export} {failure} /></div>
          {/each}
          {#if unlisted > 0}<p class="hint px-4 pb-2">And {plural(unlisted, 'more failure')}.</p>{/if}
        </Fold>
      {/each}
    </div>
  </section>
{/if}

<Transcript {transcript} />
