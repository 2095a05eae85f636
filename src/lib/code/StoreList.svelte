<script lang="ts">
  import Dialog from '#lib/components/Dialog.svelte';

  interface Props {
    items: { name: string; note?: string }[];
    more?: boolean;
    open?(name: string): void;
    remove(name: string): void;
  }
  let { items, more = false, open, remove }: Props = $props();

  let doomed = $state('');
  let asking = $state(false);
</script>

<ul class="border-line divide-line max-h-72 divide-y overflow-y-auto rounded-md border text-sm">
  {#each items as { name, note } (name)}
    <li class="flex items-center gap-2 px-3 py-1.5">
      <span class="mono min-w-0">{name}</span>
      <span class="hint mr-auto min-w-0 wrap-anywhere">{note}</span>
      {#if open}<button class="button button-small" aria-label="Open {name}" onclick={() => open(name)}>
          Open
        </button>{/if}
      <button
        class="button button-small button-danger"
        aria-label="Delete {name}"
        onclick={() => ([doomed, asking] = [name, true])}
      >
        Delete
      </button>
    </li>
  {:else}
    <li class="text-muted px-3 py-2">Nothing is here.</li>
  {/each}
  {#if more}<li class="text-muted px-3 py-2">There are more. Filter by prefix to find them.</li>{/if}
</ul>

<Dialog bind:open={asking} title="Delete this?">
  <p class="text-sm"><span class="mono">{doomed}</span> will be gone for every later run.</p>
  {#snippet actions()}
    <button class="button button-danger" onclick={() => ((asking = false), remove(doomed))}>Delete</button>
  {/snippet}
</Dialog>
