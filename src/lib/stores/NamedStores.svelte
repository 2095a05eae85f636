<script lang="ts">
  import type { StoreContents } from '#code/stores.ts';
  import { LIMITS } from '#core/limits.ts';
  import { call } from '#lib/page/api.ts';
  import StoreList from './StoreList.svelte';
  import StorePanel from './StorePanel.svelte';
  import { STORES } from './upload.ts';

  let { stores, more, bytes }: StoreContents['labDo'] = $props();

  const megabytes = (count: number): string => `${Number((count / 1e6).toFixed(2))} MB`;
</script>

<StorePanel title="Written by code runs" capability="durableObjectFetch">
  <StoreList
    items={stores.map((store) => ({ name: store.name, note: megabytes(store.bytes) }))}
    {more}
    remove={(name) => call('DELETE', `${STORES}/labdo?key=${encodeURIComponent(name)}`)}
  />
  <p class="hint">
    {megabytes(bytes)} of {megabytes(LIMITS.guestStoresBytes)} is in use, and one store may have
    {megabytes(LIMITS.guestStoreBytes)}. A store counts for the largest that it has been, until it is deleted.
  </p>
</StorePanel>
