<script lang="ts">
  import { inert } from '#core/terminal.ts';

  /** A call, and what several programs or fixtures make of it. */
  let { rows }: { rows: { label: string; text: string | null | undefined; tone?: 'good' | 'bad' }[] } =
    $props();
</script>

<dl class="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-0.5">
  {#each rows as { label, text, tone } (label)}
    {#if text}
      <dt class="text-muted text-xs">{label}</dt>
      <dd class={['mono', tone === 'good' && 'text-good', tone === 'bad' && 'text-bad']}>{inert(text)}</dd>
    {/if}
  {/each}
</dl>
