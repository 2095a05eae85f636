<script lang="ts">
  import PassMark from '#lib/components/PassMark.svelte';
  import { plural } from '#core/text/describe.ts';
  import type { Preview } from '#import/preview.ts';

  let { preview }: { preview: Preview } = $props();

  const FIRST_SHOWN = 50;
  let all = $state(false);
  const { name, rows } = $derived(preview);
  const failing = $derived(rows.filter(({ passes }) => passes === false));
  const ordered = $derived([...failing, ...rows.filter(({ passes }) => passes !== false)]);
  const summary = $derived.by(() => {
    if (rows.length === 0) return 'No fixture is added';
    const count = plural(rows.length, 'fixture');
    if (failing.length > 0) return `The reference fails ${failing.length} of ${count}`;
    return rows[0]?.passes ? `The reference passes ${count}` : `${count}, and no reference to check them`;
  });
</script>

<section class="panel" aria-label="Preview of {name}">
  <h3 class="panel-heading flex flex-wrap justify-between gap-x-4">
    <span class="font-mono wrap-anywhere">{name}</span>
    <span class={['font-normal', failing.length > 0 ? 'text-bad' : 'text-muted']}>{summary}</span>
  </h3>
  <ul class="divide-line divide-y">
    {#each all ? ordered : ordered.slice(0, FIRST_SHOWN) as { call, expected, hidden, passes, actual }, index (index)}
      <li class="flex items-baseline gap-3 px-4 py-1.5">
        {#if passes !== null}
          <PassMark {passes} />
        {/if}
        <div class="min-w-0 flex-1">
          <p class="mono">{call} → {expected}</p>
          {#if actual}<p class="text-bad text-xs wrap-anywhere">The reference {actual}</p>{/if}
        </div>
        {#if hidden}<span class="tag">hidden</span>{/if}
      </li>
    {/each}
    {#if !all && rows.length > FIRST_SHOWN}
      <li class="px-4 py-2">
        <button class="button button-small" onclick={() => (all = true)}>
          Show all {plural(rows.length, 'fixture')}
        </button>
      </li>
    {/if}
  </ul>
</section>
