<script lang="ts">
  import type { Token } from './highlight.ts';

  let { tokens }: { tokens: Token[] } = $props();
</script>

<code class="mono min-h-5 min-w-0 pr-3">
  {#each tokens as { text, classes }, index (index)}<span class={classes || undefined}>{text}</span>{/each}
</code>
