<script lang="ts">
  import { showRate } from '#core/text/figures.ts';
  import type { SuiteReport } from '#suite/report.ts';
  import { scoreTable } from '#suite/wording.ts';
  import Table from './Table.svelte';

  let { report }: { report: SuiteReport } = $props();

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
  <p class="hint border-line border-t px-4 py-2">
    ERROR runs are left out of every rate, and included in tokens and cost. The interval allows for repeats of
    a scenario being alike.
    {#if report.repeat > 1}pass@k is the chance that one of k runs heals, and pass^k that all do.{/if}
  </p>
  {#if report.repeat > 1}
    <details class="border-line border-t text-sm">
      <summary class="px-4 py-2">For every k</summary>
      <Table label="Pass rates" head={['Agent', 'k', 'pass@k', 'pass^k', 'Scenarios']} rows={passRows} />
    </details>
  {/if}
</section>
