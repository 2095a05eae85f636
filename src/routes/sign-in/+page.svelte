<script lang="ts">
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<svelte:head><title>Sign in · Molt</title></svelte:head>

<div class="panel mx-auto mt-10 max-w-xl space-y-4 p-6">
  <h1 class="text-xl font-semibold">Sign in</h1>
  {#if data.spent}<p class="notice" role="alert">That link has been used or has expired.</p>{/if}
  <p class="text-muted">Molt is private. For a new one-time link, run this in Molt's folder:</p>
  <pre
    class="bg-sunken rounded-md p-3 text-sm wrap-anywhere whitespace-pre-wrap">npm run -s molt -- open {data.run}</pre>
</div>
