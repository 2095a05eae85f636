<script lang="ts">
  import KeyStore from '#lib/code/KeyStore.svelte';
  import ObjectStore from '#lib/code/ObjectStore.svelte';
  import TableStore from '#lib/code/TableStore.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<svelte:head><title>Stores · Molt</title></svelte:head>

<div class="flex flex-wrap items-end justify-between gap-3">
  <div>
    <h1 class="title">Stores</h1>
    <p class="text-muted mt-1 text-sm">
      Every member's code runs can read what is here. It is kept apart from Molt's own data.
    </p>
  </div>
  <form class="flex gap-2">
    <input
      class="input"
      name="prefix"
      value={data.prefix}
      aria-label="Prefix of keys and objects"
      placeholder="Prefix"
    />
    <button class="button">Filter</button>
  </form>
</div>

<div class="grid items-start gap-4 lg:grid-cols-3">
  <KeyStore {...data.kv} />
  <ObjectStore {...data.r2} />
  <TableStore tables={data.tables} />
</div>

<p class="text-muted text-sm wrap-anywhere">
  <span class="tag">containerHttp</span>
  {data.service ? `reaches ${data.service}` : 'has no service to reach'}. The setting
  <code class="mono">MOLT_CONTAINER_URL</code> binds it.
</p>
