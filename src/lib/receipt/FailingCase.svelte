<script lang="ts">
  import { showExpectation, showInput, showOutcome, showValue } from '#core/text/describe.ts';
  import { FLAWS, type Failure } from '#core/value/outcome.ts';
  import { markWords } from '#lib/components/highlight-diff.ts';
  import { plain } from '#lib/components/highlight.ts';
  import Cases from './Cases.svelte';

  let { name, failure }: { name: string; failure: Failure } = $props();

  const { expected, actual, flaw, logs } = $derived(failure);
  const [got, wanted] = $derived(
    actual.status === 'returned' && 'expect' in expected
      ? markWords(plain(showValue(actual.value)), plain(showValue(expected.expect)))
      : [plain(showOutcome(actual)), plain(showExpectation(expected))],
  );
</script>

<Cases
  rows={[
    { label: 'Call', tokens: plain(showInput(name, failure)) },
    { label: 'Expected', tokens: wanted, tone: 'good' },
    { label: 'Actual', tokens: got, tone: 'bad' },
    { label: 'But it', tokens: flaw ? plain(FLAWS[flaw]) : null, tone: 'bad' },
    { label: 'Logs', tokens: logs ? plain(logs) : null },
  ]}
/>
