<script lang="ts">
  import { failedStepOf, stepRecords, type CodeReceipt } from '#core/code/result.ts';
  import { clip, plural } from '#core/text/describe.ts';
  import StepView from './StepView.svelte';

  let { receipt, showCode = true }: { receipt: CodeReceipt; showCode?: boolean } = $props();

  const { repeats, steps } = $derived(receipt);
  const failed = $derived(failedStepOf(receipt));
  const records = $derived([...stepRecords(receipt), ...(failed ? [failed] : [])]);
</script>

{#if repeats}
  <section class="panel text-sm">
    <h2 class="panel-heading">
      {repeats.passed} of {plural(repeats.ran, 'repetition')} passed
      <span class="text-muted font-normal">
        · median {repeats.medianMs} ms, slowest {repeats.slowestMs} ms
      </span>
    </h2>
    <ul class="divide-line divide-y">
      {#each repeats.failures as { step, line, reason, error, repetitions }, index (index)}
        <li class="px-4 py-2">
          <p>
            <span class="text-bad font-semibold">{repetitions.length} failed</span>
            in step {step + 1}{line ? `, line ${line}` : ''}
            <span class="tag">{reason}</span>
          </p>
          <p class="mono">{error}</p>
          <p class="hint">Repetitions {clip(repetitions.join(', '), 200)}</p>
        </li>
      {/each}
      <li class="text-muted px-4 py-2">
        The steps below are those of the {failed ? 'first failure' : 'last one'}.
      </li>
    </ul>
  </section>
{/if}

{#if steps.length > 0}
  <section>
    <h2 class="sr-only">Steps</h2>
    <ol class="space-y-3">
      {#each records as record (record.step)}<StepView {record} {showCode} />{/each}
      {#each steps.slice(records.length) as { name }, index (index)}
        <li class="panel text-muted px-4 py-2 text-sm wrap-anywhere">
          Step {records.length + index + 1}{name ? `: ${name}` : ''} did not run.
        </li>
      {/each}
    </ol>
  </section>
{/if}
