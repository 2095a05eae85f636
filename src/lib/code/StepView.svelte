<script lang="ts">
  import type { FailedStep, StepRecord } from '#core/code/result.ts';
  import { clip } from '#core/text/describe.ts';
  import Code from '#lib/components/Code.svelte';
  import ValueView from './ValueView.svelte';

  let { record, showCode }: { record: StepRecord | FailedStep; showCode: boolean } = $props();

  const { step, name, body, capabilities, input, logs, checks, ms } = $derived(record);
  const failure = $derived('error' in record ? record : null);
  const brief = (value: unknown): string => clip(JSON.stringify(value), 300);
</script>

<li class="panel divide-line divide-y">
  <div class="flex flex-wrap items-center gap-2 px-4 py-2 text-sm">
    <span class={failure ? 'text-bad' : 'text-good'} role="img" aria-label={failure ? 'Failed' : 'Finished'}>
      {failure ? '✗' : '✓'}
    </span>
    <h3 class="min-w-0 font-semibold wrap-anywhere">Step {step + 1}{name ? `: ${name}` : ''}</h3>
    {#each capabilities as capability (capability)}<span class="tag">{capability}</span>{/each}
    <span class="text-muted ml-auto tabular-nums">{ms} ms</span>
  </div>
  {#if failure}
    <div class="bg-bad-soft text-bad px-4 py-2">
      <p class="mono">{failure.errorType ? `${failure.errorType}: ` : ''}{failure.error}</p>
      {#if failure.line}
        <p class="mono">Line {failure.line}: {clip(body.split('\n')[failure.line - 1]?.trim() ?? '', 200)}</p>
      {/if}
    </div>
  {/if}
  {#if showCode}<Code source={body} />{/if}
  {#if checks}
    <div class="px-4 py-2 text-sm">
      <h4 class="hint mb-1">{checks.filter(({ ok }) => ok).length} of {checks.length} checks passed</h4>
      <ul>
        {#each checks as { name, ok, actual, expected }, index (index)}
          <li class="wrap-anywhere">
            <span class={ok ? 'text-good' : 'text-bad'}>{ok ? '✓' : '✗'}</span>
            {name}
            <code class="mono text-muted ml-1">
              {brief(actual)}{ok ? '' : `, expected ${brief(expected)}`}
            </code>
          </li>
        {/each}
      </ul>
    </div>
  {/if}
  {#if input !== undefined || 'output' in record}
    <div class="grid sm:auto-cols-fr sm:grid-flow-col">
      {#if input !== undefined}<ValueView label="Input" value={input} />{/if}
      {#if 'output' in record}<ValueView label="Output" value={record.output} />{/if}
    </div>
  {/if}
  {#if logs}<ValueView label="Logs" text={logs} />{/if}
</li>
