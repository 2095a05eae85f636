<script lang="ts">
  import { showCount, showRate, showUsd } from '#core/text/figures.ts';
  import BarList from '#lib/admin/BarList.svelte';
  import { PAINT, rateBars, reasonBars, spendingBars, summarizeSpending } from '#lib/admin/bars.ts';
  import Chart from '#lib/admin/Chart.svelte';
  import Exports from '#lib/admin/Exports.svelte';
  import { showMs } from '#lib/admin/format.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { galleryLink } from '#lib/page/links.ts';
  import type { PageProps } from './$types';

  const RANGES = { 7: 'Week', 30: 'Month', 91: 'Quarter', 364: 'Year' };
  const NO_RUNS = 'No heal run has ended in this time.';
  const VERDICT_SERIES = (
    [
      ['passed', 'HEALED'],
      ['failed', 'FAILED'],
      ['errors', 'ERROR'],
    ] as const
  ).map(([key, verdict]) => ({
    key,
    label: verdict,
    paint: PAINT[verdict],
    filter: { kind: 'heal', verdict },
  }));

  let { data }: PageProps = $props();
  const { dashboard } = $derived(data);
  const { from, to, periods, spending } = $derived(dashboard);

  const figures = $derived.by(() => {
    const {
      passed = 0,
      failed = 0,
      errors = 0,
      rate = null,
      meanMs = null,
    } = dashboard.kinds.find(({ value }) => value === 'heal') ?? {};
    const heal = { kind: 'heal', from, to };
    const spent = summarizeSpending(spending);
    return [
      {
        label: 'Heal rate',
        figure: showRate(rate),
        note: `${showCount(passed)} HEALED, ${showCount(failed)} FAILED`,
        filter: heal,
      },
      {
        label: 'ERROR',
        figure: showCount(errors),
        note: 'left out of rates and times',
        filter: { ...heal, verdict: 'ERROR' },
      },
      { label: 'Mean duration', figure: showMs(meanMs), note: 'with any wait in the queue', filter: heal },
      {
        label: 'Spend',
        figure: spent.figure,
        note: spent.notes.join(', '),
        filter: { from, to },
      },
    ];
  });
</script>

<PageHeading title="Overview" within="Admin">
  {#snippet actions()}
    <nav aria-label="Time range" class="flex gap-1">
      {#each Object.entries(RANGES) as [days, label] (days)}
        <a
          href="?days={days}"
          class={['button', data.days === Number(days) && 'button-primary']}
          aria-current={data.days === Number(days) ? 'true' : undefined}
        >
          {label}
        </a>
      {/each}
    </nav>{/snippet}
</PageHeading>

<div class="grid grid-cols-2 gap-4 lg:grid-cols-4">
  {#each figures as { label, figure, note, filter } (label)}
    <a href={galleryLink(filter)} class="panel hover:border-edge flex flex-col p-4">
      <span class="text-muted text-sm">{label}</span>
      <span class="text-2xl font-semibold tabular-nums">{figure}</span>
      <span class="hint">{note}</span>
    </a>
  {/each}
</div>

<div class="grid gap-4 lg:grid-cols-3">
  <div class="grid lg:col-span-3">
    <Section title="Verdicts of heal runs">
      <Chart {periods} series={VERDICT_SERIES} show={showCount} empty={NO_RUNS} whole />
    </Section>
  </div>
  <div class="grid lg:col-span-3">
    <Section title="Heal rate by contender">
      <BarList bars={rateBars(dashboard, dashboard.contenders, 'contender')} empty={NO_RUNS} />
    </Section>
  </div>
  <Section title="Heal rate by model">
    <BarList bars={rateBars(dashboard, dashboard.models, 'model')} empty={NO_RUNS} />
  </Section>
  <Section title="Heal rate by scenario">
    <BarList bars={rateBars(dashboard, dashboard.scenarios, 'scenario')} empty={NO_RUNS} />
  </Section>
  <Section title="Heal rate by fault kind">
    <BarList
      bars={rateBars(dashboard, dashboard.faults, 'fault')}
      empty="No fault was injected in this time."
    />
  </Section>
  <Section title="Why runs failed">
    <BarList bars={reasonBars(dashboard)} empty="No run has failed in this time." />
  </Section>
  <Section title="Success by kind of run">
    <BarList bars={rateBars(dashboard, dashboard.kinds, 'kind')} empty="No run has ended in this time." />
  </Section>
  <Section title="Spend by model">
    <BarList bars={spendingBars(dashboard, data.unpriced)} empty="No model was used in this time." />
  </Section>
</div>
<div class="grid gap-4 lg:grid-cols-2">
  <Section title="Duration of heal runs">
    <Chart
      {periods}
      series={[{ key: 'meanMs', label: 'Mean', paint: PAINT.plain, filter: { kind: 'heal' } }]}
      show={showMs}
      empty={NO_RUNS}
    />
  </Section>
  <Section title="Spend">
    <Chart
      {periods}
      series={[{ key: 'usd', label: 'Spend', paint: PAINT.plain, filter: {} }]}
      show={showUsd}
      empty="Nothing with a known price was spent in this time."
    />
  </Section>
</div>

<div class="flex flex-wrap items-center gap-x-6 gap-y-2">
  <Exports label="Export these runs" query={{ from, to }} />
  <Exports label="Export all runs" query={{}} />
  <Exports label="Export spending" query={{ table: 'spending' }} />
  <p class="hint ml-auto">{from} to {to}, in UTC</p>
</div>
