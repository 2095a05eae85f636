<script lang="ts">
  import { withQuery } from '#lib/page/links.ts';

  let {
    label,
    query,
    path = '/api/admin/export',
  }: { label: string; query: object; path?: string } = $props();
</script>

<span class="flex items-center gap-2 text-sm">
  <span class="text-muted">{label}</span>
  {#each ['CSV', 'JSON'] as format (format)}
    <a
      class="button button-small"
      download
      aria-label="{label} as {format}"
      href={withQuery(path, { ...query, format: format.toLowerCase() })}
    >
      {format}
    </a>
  {/each}
</span>
