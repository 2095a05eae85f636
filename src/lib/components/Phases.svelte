<script lang="ts">
  import type { EventBody } from '#core/receipt/events.ts';
  import { showDuration } from '#core/text/figures.ts';
  import { HEAL_PHASES } from '#core/receipt/heal-record.ts';
  import type { RunKind } from '#core/receipt/receipt.ts';
  import { TASK_PHASES } from '#core/receipt/task-record.ts';

  type Step = Omit<Extract<EventBody, { type: 'phase' }>, 'type'>;

  /** `steps` is in order of time. A phase's last step is its state. */
  let { kind, steps }: { kind: RunKind; steps: Step[] } = $props();

  const PLANNED = { heal: HEAL_PHASES, repo: TASK_PHASES, code: [] };
  const names = $derived([...new Set([...steps.map(({ phase }) => phase), ...PLANNED[kind]])]);
  const BARS = {
    started: 'border-accent border-dashed',
    passed: 'border-good',
    failed: 'border-bad',
    skipped: 'border-edge',
  };
  const labelOf = ({ status, ms = 0 }: Step): string =>
    ({
      started: 'running',
      passed: `✓ ${showDuration(ms)}`,
      failed: `✗ ${showDuration(ms)}`,
      skipped: 'skipped',
    })[status];
</script>

{#if names.length > 0}
  <ol class="grid grid-cols-[repeat(auto-fit,minmax(3.75rem,1fr))] gap-2" aria-label="Phases">
    {#each names as name (name)}
      {const step = $derived(steps.findLast(({ phase }) => phase === name))}
      <li
        class={['border-t-4 pt-1.5 text-sm wrap-anywhere', step ? BARS[step.status] : 'border-line']}
        aria-current={step?.status === 'started' ? 'step' : undefined}
      >
        <span class="font-medium">{name}</span>
        <span class="text-muted text-xs max-md:block md:ml-1">{step ? labelOf(step) : '–'}</span>
      </li>
    {/each}
  </ol>
{/if}
