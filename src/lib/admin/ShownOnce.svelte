<script lang="ts">
  import CopyField from '#lib/components/CopyField.svelte';
  import Dialog from '#lib/components/Dialog.svelte';

  /** A dialog is open for as long as there is a secret. Closing it forgets the secret. */
  let { secret = $bindable(), title, note }: { secret: string; title: string; note: string } = $props();
</script>

<Dialog bind:open={() => secret !== '', () => (secret = '')} {title}>
  <p>{note} It is not shown again.</p>
  <CopyField label="Copy it now" value={secret} />
</Dialog>
