<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { showRate } from '#core/text/figures.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import { showTime } from '#lib/page/format.ts';
  import Table from '#lib/suite/Table.svelte';
  import type { RateChange, Side } from '#suite/compare.ts';
  import { showDifference, showShift } from '#suite/wording.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const SIDES = [
    { side: 'earlier', label: 'Earlier suite' },
    { side: 'later', label: 'Later suite' },
  ] as const;
  const show = ({ healed, runs }: Side): string =>
    runs > 0 ? `${healed}/${runs} (${showRate(healed / runs)})` : '–';
</script>

{#snippet changes(noun: string, list: RateChange[], tone: string)}
  <section class="panel">
    <h2 class={['panel-heading', list.length > 0 && tone]}>{plural(list.length, noun)}</h2>
    {#if list.length > 0}
      <Table
        label="Table of {noun}s"
        head={['Scenario', 'Earlier', 'Later', 'Contender']}
        rows={list.map(({ scenario, edited, contender, before, after }) => [
          edited ? `${scenario} (edited since)` : scenario,
          show(before),
          show(after),
          contender,
        ])}
      />
    {:else}
      <p class="text-muted px-4 py-3 text-sm">None.</p>
    {/if}
  </section>
{/snippet}

<PageHeading title="Compare suites" />

<form class="panel grid grid-cols-1 items-end gap-3 p-4 sm:grid-cols-[1fr_1fr_auto]">
  {#each SIDES as { side, label } (side)}
    <div class="field">
      <div class="flex justify-between">
        <label for={side}>{label}</label>
        {#if data.ids[side]}<a class="link font-normal" href="/suites/{data.ids[side]}">
            Open its report
          </a>{/if}
      </div>
      <select id={side} class="input" name={side} value={data.ids[side]} required>
        {#each data.choices as { id, name, createdAt } (id)}<option value={id}>
            {name}, {showTime(createdAt)}
          </option>{/each}
      </select>
    </div>
  {/each}
  <button class="button button-primary justify-center">Compare</button>
</form>

{#if data.comparison}
  {const { pairs, differences, regressions, improvements, unchanged, unmatched } = $derived(data.comparison)}
  {#if differences.length > 0}
    <section class="notice" aria-label="Settings that differ">
      These suites' settings differ, which may be the cause of what changed:
      <ul class="list-inside list-disc wrap-anywhere">
        {#each differences as difference, index (index)}<li>{showDifference(difference)}</li>{/each}
      </ul>
    </section>
  {/if}
  <section class="panel">
    <h2 class="panel-heading">
      Healed, on the scenarios that both ran <span class="tag whitespace-nowrap">{unchanged} unchanged</span>
    </h2>
    <Table
      label="Table of totals"
      head={['Contender', 'Scenarios', 'Earlier', 'Later', 'Change']}
      rows={pairs.map(({ contender, scenarios, before, after, ...shift }) => [
        contender,
        String(scenarios),
        show(before),
        show(after),
        showShift(shift),
      ])}
    />
    {#if pairs.length === 0}<p class="empty">These suites have no contender in common.</p>{/if}
  </section>
  {@render changes('regression', regressions, 'text-bad')}
  {@render changes('improvement', improvements, 'text-good')}
  {#if unmatched.length > 0}
    <details class="panel text-sm">
      <summary class="px-4 py-2 font-semibold">{unmatched.length} not compared</summary>
      <ul class="space-y-1 px-4 pb-4 wrap-anywhere">
        {#each unmatched as { name, reason }, index (index)}<li>
            {name}: <span class="text-muted">{reason}</span>
          </li>{/each}
      </ul>
    </details>
  {/if}
{:else}
  <p class="panel empty">Choose two suites to see which scenarios heal less often than before.</p>
{/if}
