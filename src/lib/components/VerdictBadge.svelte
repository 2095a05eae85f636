<script lang="ts">
  import type { Verdict } from '#core/receipt/verdict.ts';

  let { verdict, pending = 'running' }: { verdict: Verdict | null; pending?: string } = $props();

  const TONES: Record<Verdict, string> = {
    HEALED: 'bg-good-soft text-good',
    OK: 'bg-good-soft text-good',
    PUBLISHED: 'bg-good-soft text-good',
    NO_CHANGES: 'bg-sunken text-muted',
    FAILED: 'bg-bad-soft text-bad',
    ERROR: 'bg-warn-soft text-warn',
  };
</script>

<span
  class={[
    'inline-block shrink-0 rounded px-2 py-0.5 font-mono text-xs font-bold whitespace-nowrap',
    verdict ? TONES[verdict] : 'bg-sunken text-muted',
  ]}
>
  {verdict ?? pending}
</span>
