<script lang="ts">
  import PageHeading from '#lib/components/PageHeading.svelte';
  import KeyStore from '#lib/stores/KeyStore.svelte';
  import NamedStores from '#lib/stores/NamedStores.svelte';
  import ObjectStore from '#lib/stores/ObjectStore.svelte';
  import TableStore from '#lib/stores/TableStore.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<PageHeading title="Stores" within="Admin">
  Every member's code runs can read what is here. It is kept apart from Molt's own data.
  {#snippet actions()}<form class="flex gap-2">
      <input
        class="input"
        name="prefix"
        value={data.prefix}
        aria-label="Prefix of keys and objects"
        placeholder="Prefix"
      />
      <button class="button">Filter</button>
    </form>{/snippet}
</PageHeading>

<div class="grid items-start gap-4 lg:grid-cols-3">
  <KeyStore {...data.kv} />
  <ObjectStore {...data.r2} />
  <TableStore tables={data.tables} />
</div>

<NamedStores {...data.labDo} />

<p class="text-muted text-sm wrap-anywhere">
  <span class="tag">containerHttp</span>
  {data.service ? `reaches ${data.service}` : 'has no service to reach'}. The setting
  <code class="mono">MOLT_CONTAINER_URL</code> binds it.
</p>
