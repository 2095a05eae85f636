<script lang="ts">
  /** What is between backticks in `text` is code. */
  let { text }: { text: string } = $props();
</script>

<p class="hint wrap-anywhere">
  {#each text.split('`') as part, index (index)}
    {#if index % 2}<code class="text-ink">{part}</code>{:else}{part}{/if}
  {/each}
</p>
