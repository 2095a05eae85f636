<script lang="ts">
  import { diffLines } from '#core/diff.ts';

  let { before, after }: { before: string; after: string } = $props();

  const lines = $derived(diffLines(before, after));
  const MARKS = { added: '+', removed: '−', same: '', gap: '⋮' };
</script>

<div class="py-2 font-mono text-[13px] leading-5">
  {#each lines as { change, line, text }, index (index)}
    <div class={['flex', change === 'added' && 'bg-good-soft', change === 'removed' && 'bg-bad-soft']}>
      <span class="text-muted w-10 shrink-0 text-right select-none">{change === 'gap' ? '' : line}</span>
      <span class="w-6 shrink-0 text-center select-none">{MARKS[change]}</span>
      <code class="min-w-0 pr-3 wrap-anywhere whitespace-pre-wrap">{text}</code>
    </div>
  {:else}
    <p class="text-muted px-4 font-sans">Nothing changed.</p>
  {/each}
</div>
