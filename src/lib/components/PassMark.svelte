<script lang="ts">
  let { passes }: { passes: boolean } = $props();
</script>

<span
  role="img"
  aria-label={passes ? 'passes' : 'fails'}
  class={['text-sm font-bold', passes ? 'text-good' : 'text-bad']}
>
  {passes ? '✓' : '✗'}
</span>
