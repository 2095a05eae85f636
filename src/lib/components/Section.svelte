<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** Leaves out the padding, for a table or a list. */
    flush?: boolean;
    children: Snippet;
  }
  let { title, flush = false, children }: Props = $props();
  const id = $props.id();
</script>

<section class="panel min-w-0" aria-labelledby={id}>
  <h2 {id} class="panel-heading">{title}</h2>
  <div class={flush ? '' : 'space-y-3 p-4 text-sm'}>{@render children()}</div>
</section>
