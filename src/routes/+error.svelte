<script lang="ts">
  import { page } from '$app/state';
</script>

<svelte:head><title>{page.status} · Molt</title></svelte:head>

<div class="py-16 text-center">
  <p class="text-muted font-mono text-sm">{page.status}</p>
  <h1 class="mt-2 text-xl font-semibold wrap-anywhere whitespace-pre-line">{page.error?.message}</h1>
  <a href={page.data.caller === null ? '/gallery' : '/'} class="link mt-4 inline-block">Back to Molt</a>
</div>
