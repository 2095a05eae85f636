<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import ReceiptView from './ReceiptView.svelte';

  /** The receipt as a file, which needs no server and no script. `json` is a data URL. */
  let {
    json,
    ...view
  }: Pick<ComponentProps<typeof ReceiptView>, 'run' | 'receipt' | 'signature'> & { json: string } = $props();
</script>

<svelte:head><title>{view.receipt.verdict}: {view.run.title} · Molt</title></svelte:head>

<!-- Links to other pages lead nowhere from a file. -->
<main class="mx-auto max-w-7xl space-y-6 px-4 py-6 [&_nav]:hidden">
  <ReceiptView {...view}>
    {#snippet actions()}<a class="button" href={json} download="{view.run.id}.json">JSON</a>{/snippet}
  </ReceiptView>
  <p class="hint">
    A copy of a Molt receipt. Its signature was checked when the copy was made, and covers the JSON, not this
    page.
  </p>
</main>
