<script lang="ts">
  import type { RepoDetails } from '#core/repo-record.ts';
  import type { Envelope } from '#core/receipt.ts';

  let { receipt }: { receipt: Envelope & RepoDetails } = $props();
</script>

<pre>{JSON.stringify(receipt, null, 2)}</pre>
