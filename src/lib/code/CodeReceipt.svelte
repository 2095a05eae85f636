<script lang="ts">
  import type { CodeDetails } from '#core/code-record.ts';
  import type { Envelope } from '#core/receipt.ts';

  let { receipt }: { receipt: Envelope & CodeDetails } = $props();
</script>

<pre>{JSON.stringify(receipt, null, 2)}</pre>
