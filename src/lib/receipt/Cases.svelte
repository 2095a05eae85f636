<script lang="ts">
  import type { Token } from '#lib/components/highlight.ts';
  import Tokens from '#lib/components/Tokens.svelte';

  /** A call, and what several programs or fixtures make of it. */
  let { rows }: { rows: { label: string; tokens: Token[] | null; tone?: 'good' | 'bad' }[] } = $props();
</script>

<dl class="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-0.5">
  {#each rows as { label, tokens, tone } (label)}
    {#if tokens}
      <dt class="text-muted text-xs">{label}</dt>
      <dd class={['flex', tone === 'good' && 'text-good', tone === 'bad' && 'text-bad']}>
        <Tokens {tokens} />
      </dd>
    {/if}
  {/each}
</dl>
