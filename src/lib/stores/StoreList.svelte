<script lang="ts">
  import ActionButton from '#lib/components/ActionButton.svelte';

  interface Props {
    items: { name: string; note?: string }[];
    more?: boolean;
    open?(name: string): void;
    remove(name: string): Promise<unknown>;
  }
  let { items, more = false, open, remove }: Props = $props();
</script>

<ul class="border-line divide-line max-h-72 divide-y overflow-y-auto rounded-md border text-sm">
  {#each items as { name, note } (name)}
    <li class="flex items-center gap-2 px-3 py-1.5">
      <span class="mono min-w-0">{name}</span>
      <span class="hint mr-auto min-w-0 wrap-anywhere">{note}</span>
      {#if open}<button class="button button-small" aria-label="Open: {name}" onclick={() => open(name)}>
          Open
        </button>{/if}
      <ActionButton
        label="Delete"
        subject={name}
        warning="It will be gone for every later run."
        work={() => remove(name)}
      />
    </li>
  {:else}
    <li class="text-muted px-3 py-2">Nothing is here.</li>
  {/each}
  {#if more}<li class="text-muted px-3 py-2">There are more. Filter by prefix to find them.</li>{/if}
</ul>
