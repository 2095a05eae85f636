<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, note, children }: { title: string; note?: string; children: Snippet } = $props();
</script>

<details class="min-w-0">
  <summary class="hover:bg-sunken px-4 py-2.5 text-sm font-medium wrap-anywhere -outline-offset-2">
    {title}
    <span class="text-muted ml-1 font-normal">{note}</span>
  </summary>
  {@render children()}
</details>
