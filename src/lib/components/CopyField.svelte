<script lang="ts">
  import { copyText } from '#lib/page/clipboard.ts';

  let { label, value }: { label: string; value: string } = $props();

  const id = $props.id();
  let input: HTMLInputElement;
  let copied = $state<boolean>();

  async function copy(): Promise<void> {
    copied = await copyText(value);
    if (!copied) input.focus();
  }
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="flex gap-2">
    <input {id} bind:this={input} class="input font-mono" readonly {value} onfocus={() => input.select()} />
    <button type="button" class="button button-primary w-20 justify-center" aria-live="polite" onclick={copy}>
      {copied ? 'Copied' : 'Copy'}
    </button>
  </div>
  {#if copied === false}<p class="field-error" role="alert">
      The browser did not allow it. Copy the selected text.
    </p>{/if}
</div>
