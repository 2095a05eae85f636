<script lang="ts">
  import ReceiptPage from '../../receipts/[id]/+page.svelte';
  import type { PageProps } from './$types';

  let props: PageProps = $props();
</script>

<ReceiptPage {...props} />
