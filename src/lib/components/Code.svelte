<script lang="ts">
  import { highlight, type Language } from './highlight.ts';
  import Tokens from './Tokens.svelte';

  interface Props {
    source: string;
    language?: Language;
    numbered?: boolean;
  }
  let { source, language = 'javascript', numbered = language === 'javascript' }: Props = $props();

  const lines = $derived(highlight(source.replace(/\r?\n$/, ''), language));
</script>

<div class="py-2 font-mono text-[13px] leading-5">
  {#each lines as tokens, index (index)}
    <div class={['flex', !numbered && 'pl-4']}>
      {#if numbered}<span class="text-muted w-12 shrink-0 pr-3 text-right select-none">{index + 1}</span>{/if}
      <Tokens {tokens} />
    </div>
  {/each}
</div>
