<script lang="ts">
  import { showCall, showExpectation, showOutcome, showValue } from '#core/describe.ts';
  import type { Failure } from '#core/outcome.ts';
  import Cases from './Cases.svelte';

  let { name, failure }: { name: string; failure: Failure } = $props();

  const { args, expected, actual, logs } = $derived(failure);
</script>

<Cases
  rows={[
    { label: 'Call', text: showCall(name, args) },
    { label: 'Expected', text: showExpectation(expected), tone: 'good' },
    {
      label: 'Actual',
      text: actual.status === 'returned' ? showValue(actual.value) : showOutcome(actual),
      tone: 'bad',
    },
    { label: 'Logs', text: logs },
  ]}
/>
