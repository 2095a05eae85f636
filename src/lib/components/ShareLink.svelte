<script lang="ts">
  import type { Snippet } from 'svelte';
  import CopyField from './CopyField.svelte';

  interface Props {
    url: string;
    shared: boolean;
    label?: string;
    /** What to do about a link that only this machine can open. */
    children: Snippet;
  }

  let { url, shared, label = 'Link', children }: Props = $props();

  const LOOPBACK = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/;
</script>

{#if shared}<CopyField {label} value={url} />{/if}
{#if LOOPBACK.test(new URL(url).hostname)}
  <p class="notice whitespace-normal">The link works only on this machine. {@render children()}</p>
{/if}
