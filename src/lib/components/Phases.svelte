<script lang="ts" module>
  export type PhaseStates = Record<
    string,
    { status: 'started' | 'passed' | 'failed' | 'skipped'; ms?: number }
  >;
</script>

<script lang="ts">
  import { HEAL_PHASES } from '#core/heal-record.ts';
  import { showDuration } from '#core/terminal.ts';

  let { states }: { states: PhaseStates } = $props();

  const BARS = {
    started: 'border-accent',
    passed: 'border-good',
    failed: 'border-bad',
    skipped: 'border-muted',
  };
</script>

<ol class="grid grid-cols-5 gap-2" aria-label="Phases">
  {#each HEAL_PHASES as phase (phase)}
    {const state = $derived(states[phase])}
    <li class={['border-t-4 pt-1.5 text-sm', state ? BARS[state.status] : 'border-line']}>
      <span class="font-medium">{phase}</span>
      <span class="text-muted block text-xs">
        {#if !state}–{:else if state.status === 'passed'}{showDuration(
            state.ms ?? 0,
          )}{:else if state.status === 'started'}running{:else}{state.status}{/if}
      </span>
    </li>
  {/each}
</ol>
