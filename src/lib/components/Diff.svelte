<script lang="ts">
  import { highlightDiff } from './highlight-diff.ts';
  import type { Language } from './highlight.ts';
  import Tokens from './Tokens.svelte';

  interface Props {
    before: string;
    after: string;
    language?: Language;
    /** Unchanged lines shown around each change. */
    context?: number;
  }
  let { before, after, language = 'javascript', context = 3 }: Props = $props();

  const rows = $derived(highlightDiff(before, after, language, context));
  const MARKS = { added: '+', removed: '−', same: '', gap: '⋮' };
</script>

<div class="py-2 font-mono text-[13px] leading-5">
  {#each rows as { change, line, tokens }, index (index)}
    <div class={['flex', change === 'added' && 'bg-good-soft', change === 'removed' && 'bg-bad-soft']}>
      <span class="text-muted w-9 shrink-0 text-right select-none">{change === 'gap' ? '' : line}</span>
      <span class="w-6 shrink-0 text-center select-none">{MARKS[change]}</span>
      <Tokens {tokens} />
    </div>
  {:else}
    <p class="text-muted px-4 font-sans">Nothing changed.</p>
  {/each}
</div>
