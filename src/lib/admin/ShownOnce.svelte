<script lang="ts">
  import Dialog from '#lib/components/Dialog.svelte';

  /** A dialog is open for as long as there is a secret. Closing it forgets the secret. */
  let { secret = $bindable(), title, note }: { secret: string; title: string; note: string } = $props();
  let status = $state('');

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(secret);
      status = 'Copied.';
    } catch {
      status = 'The browser did not allow it. Select the text and copy it.';
    }
  }
</script>

<Dialog bind:open={() => secret !== '', () => (secret = status = '')} {title}>
  <p>{note} It is not shown again.</p>
  <input
    class="input font-mono"
    readonly
    aria-label={title}
    value={secret}
    onfocus={(event) => event.currentTarget.select()}
  />
  <p class="hint" role="status">{status}</p>
  {#snippet actions()}<button class="button button-primary" onclick={copy}>Copy</button>{/snippet}
</Dialog>
