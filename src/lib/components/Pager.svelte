<script lang="ts">
  import { page } from '$app/state';
  import { withQuery } from '#lib/page/links.ts';

  /** The following page's cursor. The rest of the address stays as it is. */
  let { next }: { next: string | number | null } = $props();

  const query = $derived(Object.fromEntries(page.url.searchParams));
  const linkTo = (cursor: typeof next): string => withQuery(page.url.pathname, { ...query, cursor });
</script>

{#if query.cursor || next}
  <nav aria-label="Pages" class="flex">
    {#if query.cursor}<a class="button" href={linkTo(null)}>First page</a>{/if}
    {#if next}<a class="button ml-auto" href={linkTo(next)}>Next page</a>{/if}
  </nav>
{/if}
