<script lang="ts">
  let { text, class: layout }: { text?: string; class?: string } = $props();
</script>

{#if text}<p class={['notice notice-bad', layout]} role="alert">{text}</p>{/if}
