<script lang="ts">
  let { label, query }: { label: string; query: Record<string, string> } = $props();
</script>

<span class="flex items-center gap-2 text-sm">
  <span class="text-muted">{label}</span>
  {#each ['CSV', 'JSON'] as format (format)}
    <a
      class="button button-small"
      download
      aria-label="{label} as {format}"
      href="/api/admin/export?{new URLSearchParams({ ...query, format: format.toLowerCase() })}"
    >
      {format}
    </a>
  {/each}
</span>
