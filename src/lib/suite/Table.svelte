<script lang="ts">
  /** Each row starts with its heading, and the rest are figures. */
  let { label, head, rows }: { label: string; head: string[]; rows: string[][] } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<div class="overflow-x-auto" role="region" aria-label={label} tabindex="0">
  <table class="data-table tabular-nums">
    <thead>
      <tr>
        {#each head as title (title)}<th scope="col" class="not-first:pl-0 not-first:text-right">
            {title}
          </th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as [heading, ...cells], row (row)}
        <tr>
          <th scope="row" class="min-w-44 font-medium wrap-anywhere">{heading}</th>
          {#each cells as cell, column (column)}<td class="pl-0 text-right whitespace-nowrap">
              {cell}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
