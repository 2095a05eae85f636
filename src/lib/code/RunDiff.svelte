<script lang="ts">
  import type { CodeReceipt } from '#core/code/result.ts';
  import { clip } from '#core/text/describe.ts';
  import { showCount } from '#core/text/figures.ts';
  import Diff from '#lib/components/Diff.svelte';
  import { changesOf, likenessOf } from './changes.ts';

  const CHARS_SHOWN = 30_000;

  let { before, after }: { before: CodeReceipt; after: CodeReceipt } = $props();

  const changes = $derived(changesOf(before, after));
  const likeness = $derived(likenessOf(before, after));
</script>

<div class="panel divide-line divide-y">
  {#if likeness}
    <p class="px-4 py-2 text-sm">{likeness}</p>
  {/if}
  {#each changes as { part, title, texts } (title)}
    <div>
      <h3 class="px-4 pt-2 text-sm font-medium wrap-anywhere">{title}</h3>
      {#if texts.some((text) => text.length > CHARS_SHOWN)}
        <p class="hint px-4 pb-2">
          They differ. Only the first {showCount(CHARS_SHOWN)} characters are compared here.
        </p>
      {/if}
      <Diff
        before={clip(texts[0], CHARS_SHOWN)}
        after={clip(texts[1], CHARS_SHOWN)}
        language={part === 'code' ? 'javascript' : part === 'output' ? 'json' : 'text'}
      />
    </div>
  {/each}
</div>
