<script lang="ts">
  import { clip } from '#core/text/describe.ts';
  import Code from '#lib/components/Code.svelte';
  import { showJson } from './draft.ts';

  /** A page with megabytes of highlighted text would hang. The run's JSON has all of it. */
  const CHARS_SHOWN = 5_000;

  let { label, value, text }: { label: string; value?: unknown; text?: string } = $props();
</script>

<div class="min-w-0 pt-2">
  <h4 class="hint px-4">{label}</h4>
  <Code source={text ?? clip(showJson(value), CHARS_SHOWN)} language={text === undefined ? 'json' : 'text'} />
</div>
