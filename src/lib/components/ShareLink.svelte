<script lang="ts">
  import type { Snippet } from 'svelte';
  import { isLoopback } from '#lib/page/links.ts';
  import CopyField from './CopyField.svelte';

  interface Props {
    url: string;
    shared: boolean;
    label?: string;
    /** What to do about a link that only this machine can open. */
    children: Snippet;
  }

  let { url, shared, label = 'Link', children }: Props = $props();
</script>

{#if shared}<CopyField {label} value={url} />{/if}
{#if isLoopback(new URL(url))}
  <p class="notice whitespace-normal">The link works only on this machine. {@render children()}</p>
{/if}
