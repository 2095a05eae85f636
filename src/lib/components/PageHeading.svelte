<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** The part of the app, for the browser's tab. */
    within?: string;
    /** For a title that is a name in code. */
    mono?: boolean;
    /** A line about the page. */
    children?: Snippet;
    actions?: Snippet;
  }

  let { title, within, mono = false, children, actions }: Props = $props();
</script>

<svelte:head><title>{title}{within ? ` · ${within}` : ''} · Molt</title></svelte:head>

<div class="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
  <div class="min-w-0">
    <h1 class={['title', mono && 'font-mono']}>{title}</h1>
    {#if children}<p class="text-muted mt-1 text-sm wrap-anywhere">{@render children()}</p>{/if}
  </div>
  {#if actions}<div class="flex flex-wrap items-center gap-2">{@render actions()}</div>{/if}
</div>
