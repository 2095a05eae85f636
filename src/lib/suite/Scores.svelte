<script lang="ts">
  import { contenderName } from '#core/agent/agent.ts';
  import { showRate } from '#core/text/figures.ts';
  import type { SuiteReport } from '#suite/types.ts';
  import { caveatsOf, scoreTable } from '#suite/wording.ts';
  import Table from './Table.svelte';

  let { report }: { report: SuiteReport } = $props();

  const names = $derived(
    report.contenders.map(contenderName).filter((name, index) => name !== report.contenders[index]?.label),
  );
  const passRows = $derived(
    report.contenders.flatMap(({ label, pass }) =>
      pass.map(({ k, any, all, scenarios }) => [
        label,
        String(k),
        showRate(any),
        showRate(all),
        String(scenarios),
      ]),
    ),
  );
</script>

<section class="panel">
  <h2 class="panel-heading">Scores</h2>
  <Table label="Table of scores" {...scoreTable(report)} />
  {#each caveatsOf(report) as caveat (caveat)}<p class="notice mx-4 my-2 wrap-anywhere">{caveat}</p>{/each}
  {#if names.length > 0}
    <ul class="hint border-line border-t px-4 py-2 wrap-anywhere" aria-label="What each contender is">
      {#each names as name, index (index)}<li>{name}</li>{/each}
    </ul>
  {/if}
  <p class="hint border-line border-t px-4 py-2">
    ERROR runs are left out of every rate, and included in tokens and cost. The interval allows for repeats of
    a scenario being alike.
    {#if report.repeat > 1}pass@k is the chance that one of k runs heals, and pass^k that all do.{/if}
  </p>
  {#if report.repeat > 1}
    <details class="border-line border-t text-sm">
      <summary class="px-4 py-2">For every k</summary>
      <Table label="Pass rates" head={['Contender', 'k', 'pass@k', 'pass^k', 'Scenarios']} rows={passRows} />
    </details>
  {/if}
</section>
