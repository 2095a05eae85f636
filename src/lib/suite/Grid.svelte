<script lang="ts">
  import { showDuration } from '#core/text/figures.ts';
  import { REASONS } from '#core/receipt/verdict.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { countsOf, gridOf } from '#suite/tally.ts';
  import type { Result, SuiteReport, Trial } from '#suite/types.ts';
  import { showCell } from '#suite/wording.ts';

  let { report }: { report: SuiteReport } = $props();

  const PAGE = 200;

  let troubleOnly = $state(false);
  let most = $state(PAGE);
  let open = $state(false);
  let place = $state({ row: 0, column: 0 });
  const grid = $derived(gridOf(report));
  const rows = $derived(
    [...grid.entries()].filter(
      ([, cells]) => !troubleOnly || cells.flat().some(({ result }) => result?.reason),
    ),
  );
  const nameOf = (row: number, column: number): string =>
    `${report.scenarios[row]?.name} with ${report.contenders[column]?.label}`;

  function toneOf(trials: Trial[]): string {
    const { healed, failed, errors } = countsOf(trials);
    if (healed + failed + errors === 0) return 'bg-sunken text-muted';
    if (errors > 0 || (healed > 0 && failed > 0)) return 'bg-warn-soft text-warn';
    return failed > 0 ? 'bg-bad-soft text-bad' : 'bg-good-soft text-good';
  }
</script>

{#snippet run(label: string, result: Result | null, runId: string | null)}
  <li class="space-y-1 py-2">
    <div class="flex flex-wrap items-center gap-2">
      <VerdictBadge verdict={result?.verdict ?? null} pending={runId ? 'running' : 'waiting'} />
      <span class="mr-auto">{label}{result?.ms ? ` · ${showDuration(result.ms)}` : ''}</span>
      {#if runId}
        <a class="link" href="/{result ? 'receipts' : 'runs'}/{runId}">{result ? 'Receipt' : 'Watch'}</a>
      {:else if result}
        <span class="hint">{result.ms > 0 ? 'The receipt is private or deleted' : 'Never started'}</span>
      {/if}
    </div>
    {#if result?.reason}<p class="text-muted wrap-anywhere">
        {result.message || REASONS[result.reason].label}
      </p>{/if}
  </li>
{/snippet}

<section class="panel">
  <div class="panel-heading flex flex-wrap justify-between gap-2">
    <h2>Healed, by scenario</h2>
    <label class="flex items-center gap-2 font-normal">
      <input type="checkbox" bind:checked={troubleOnly} /> Only FAILED and ERROR
    </label>
  </div>
  <div class="overflow-x-auto">
    <table class="data-table">
      <thead>
        <tr>
          <th scope="col">Scenario</th>
          {#each report.contenders as { label } (label)}
            <th scope="col" class="min-w-24 text-center wrap-anywhere whitespace-normal">{label}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each rows.slice(0, most) as [row, cells] (row)}
          <tr>
            <th scope="row" class="min-w-32 py-1 font-normal wrap-anywhere">{report.scenarios[row]?.name}</th>
            {#each cells as trials, column (column)}
              {const active = $derived(trials.some(({ runId, result }) => runId && !result))}
              <td class="px-1 py-1">
                <button
                  class={[
                    'relative w-full cursor-pointer rounded px-2 py-1 font-medium whitespace-nowrap tabular-nums hover:underline',
                    toneOf(trials),
                  ]}
                  onclick={() => ([place, open] = [{ row, column }, true])}
                >
                  <span class="sr-only">{nameOf(row, column)}:</span>
                  {showCell(trials)}{active ? ' …' : ''}
                  {#if trials.some(({ retried }) => retried.length > 0)}<span class="text-xs font-normal">
                      retried
                    </span>{/if}
                </button>
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#if rows.length === 0}<p class="empty">No scenario to show.</p>{/if}
  {#if rows.length > most}
    <button class="button m-4" onclick={() => (most += PAGE)}>Show more of {rows.length}</button>
  {/if}
</section>

<Dialog bind:open title={nameOf(place.row, place.column)}>
  <ol class="divide-line divide-y">
    {#each grid[place.row]?.[place.column] ?? [] as { repeat, seed, result, runId, retried } (repeat)}
      {#each retried as earlier, index (index)}{@render run(
          `Repeat ${repeat}, before a retry`,
          earlier,
          earlier.runId,
        )}{/each}
      {@render run(`Repeat ${repeat}, seed ${seed}`, result, runId)}
    {/each}
  </ol>
</Dialog>
