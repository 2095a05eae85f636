<script lang="ts">
  import { request } from '#client/http.ts';
  import { showUsd } from '#core/figures.ts';
  import { plural } from '#core/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import CostPlot from '#lib/suite/CostPlot.svelte';
  import Grid from '#lib/suite/Grid.svelte';
  import Scores from '#lib/suite/Scores.svelte';
  import SuiteActions from '#lib/suite/SuiteActions.svelte';
  import type { SuiteReport } from '#suite/report.ts';
  import { showEvent, showProgress, showTime } from '#suite/wording.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  /** A large report is slow to fetch, so it is fetched less often. */
  const REFRESH_MS = { least: 1_000, perRun: 0.5 };

  let report = $derived(data.report);
  let trouble = $state('');
  const facts = $derived(
    [
      showTime(report.createdAt),
      `${plural(report.scenarios.length, 'scenario')} × ${plural(report.contenders.length, 'agent')} × ${plural(report.repeat, 'repeat')}`,
      `seed ${report.seed}`,
      `conversation ${report.conversation}`,
      report.start && 'from the reference',
      report.maxCostUsd && `cap ${showUsd(report.maxCostUsd)}`,
    ].filter(Boolean),
  );
  const bars = $derived([
    { count: report.healed, colour: 'bg-good' },
    { count: report.failed, colour: 'bg-bad' },
    { count: report.errors, colour: 'bg-warn' },
  ]);

  async function refresh(): Promise<void> {
    try {
      const latest = await request<SuiteReport>({ baseUrl: '' }, 'GET', `/suites/${report.id}.json`);
      if (latest.id === report.id) [report, trouble] = [latest, ''];
    } catch (error) {
      // A new object, so that the next try is scheduled.
      [report, trouble] = [{ ...report }, messageOf(error)];
    }
  }

  $effect(() => {
    if (report.status !== 'running') return;
    const timer = setTimeout(refresh, Math.max(REFRESH_MS.least, report.total * REFRESH_MS.perRun));
    return () => clearTimeout(timer);
  });
</script>

<svelte:head><title>{report.name} · Suites · Molt</title></svelte:head>

<div class="flex flex-wrap items-start justify-between gap-3">
  <div class="min-w-0">
    <h1 class="title">{report.name}</h1>
    <p class="text-muted mt-1 text-sm">{facts.join(' · ')}</p>
  </div>
  {#if data.manages}
    <SuiteActions {report} sharing={data.sharing} permalink={data.permalink} />
  {/if}
</div>

{#if trouble}<p class="notice" role="alert">This page may be behind. {trouble}</p>{/if}

<section class="panel space-y-2 p-4 text-sm" aria-label="Progress">
  <p role="status">
    <span class="font-semibold capitalize">{report.status}</span>
    <span class="text-muted">· {showProgress(report)}</span>
  </p>
  <div class="bg-sunken flex h-2 overflow-hidden rounded-full">
    {#each bars as { count, colour } (colour)}
      <div class="{colour} transition-[width]" style:width="{(100 * count) / (report.total || 1)}%"></div>
    {/each}
  </div>
</section>

<Scores {report} />

<div class="grid grid-cols-1 items-start gap-6 lg:grid-cols-[3fr_2fr]">
  <Grid {report} />
  <div class="space-y-6 max-lg:order-first">
    <CostPlot {report} />
    <section class="panel">
      <h2 class="panel-heading">History</h2>
      <ol class="space-y-1 p-4 text-sm">
        {#each report.history as event, index (index)}
          <li class="flex flex-wrap justify-between gap-x-4">
            {showEvent(event)} <time class="hint" datetime={event.at}>{showTime(event.at)}</time>
          </li>
        {/each}
      </ol>
    </section>
    <div class="flex flex-wrap gap-2" data-sveltekit-reload>
      <a class="button" href="/suites/{report.id}.json" download="suite-{report.id}.json">JSON</a>
      {#if data.caller}
        <a class="button" href="/api/suites/{report.id}?format=csv">CSV</a>
        <a class="button" href="/api/suites/{report.id}?format=junit">JUnit</a>
        <a class="button" href="/gallery?suite={report.id}">Runs</a>
        <a class="button" href="/suites/compare?later={report.id}">Compare</a>
      {/if}
    </div>
  </div>
</div>
