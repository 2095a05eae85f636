<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    name: string;
    href?: string;
    tag?: string;
    detail: string;
    /** The row's buttons. */
    children: Snippet;
  }
  let { name, href, tag, detail, children }: Props = $props();
</script>

<li class="border-line flex flex-wrap items-center gap-2 px-4 py-2.5 text-sm not-first:border-t">
  <div class="min-w-0 flex-1 basis-48 wrap-anywhere">
    {#if href}<a {href} class="link font-medium">{name}</a>{:else}<span class="font-medium">{name}</span>{/if}
    {#if tag}<span class="tag ml-1 whitespace-nowrap">{tag}</span>{/if}
    <p class="hint">{detail}</p>
  </div>
  <div class="flex flex-wrap items-center gap-2">{@render children()}</div>
</li>
