<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import ReceiptPage from '../../receipts/[id]/+page.svelte';

  let props: ComponentProps<typeof ReceiptPage> = $props();
</script>

<ReceiptPage {...props} />
