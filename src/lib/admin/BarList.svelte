<script lang="ts">
  import type { Bar } from './bars.ts';

  const FIRST_SHOWN = 5;

  let { bars, empty }: { bars: Bar[]; empty: string } = $props();
</script>

{#snippet list(some: Bar[])}
  <ul class="space-y-3">
    {#each some as { label, href, share, figure, details, paint } (href)}
      <li>
        <div class="flex items-baseline justify-between gap-3">
          <a {href} class="hover:text-accent min-w-0 wrap-anywhere hover:underline">{label}</a>
          <span class="font-semibold whitespace-nowrap tabular-nums">{figure}</span>
        </div>
        <div class="bg-sunken my-1 h-2 overflow-hidden rounded-full">
          <div class="h-full" style:width="{share * 100}%" style:background={paint}></div>
        </div>
        <p class="hint flex flex-wrap gap-x-3">
          {#each details as { text, href } (text)}
            {#if href}<a {href} class="hover:text-accent underline underline-offset-2">{text}</a>{:else}<span>
                {text}
              </span>{/if}
          {/each}
        </p>
      </li>
    {/each}
  </ul>
{/snippet}

{#if bars.length === 0}
  <p class="empty">{empty}</p>
{:else}
  {@render list(bars.slice(0, FIRST_SHOWN))}
  {#if bars.length > FIRST_SHOWN}
    <details class="space-y-3">
      <summary class="text-muted text-xs">Show {bars.length - FIRST_SHOWN} more</summary>
      {@render list(bars.slice(FIRST_SHOWN))}
    </details>
  {/if}
{/if}
