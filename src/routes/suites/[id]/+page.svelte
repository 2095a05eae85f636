<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { showUsd } from '#core/text/figures.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import { call } from '#lib/page/api.ts';
  import { showTime } from '#lib/page/format.ts';
  import { galleryLink } from '#lib/page/links.ts';
  import { poll } from '#lib/page/poll.svelte.ts';
  import Grid from '#lib/suite/Grid.svelte';
  import Pairs from '#lib/suite/Pairs.svelte';
  import RatePlots from '#lib/suite/RatePlots.svelte';
  import Scores from '#lib/suite/Scores.svelte';
  import ShareSuite from '#lib/suite/ShareSuite.svelte';
  import SuiteActions from '#lib/suite/SuiteActions.svelte';
  import type { SuiteReport } from '#suite/types.ts';
  import { showEvent, showProgress } from '#suite/wording.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  /** A large report is slow to fetch, so it is fetched less often. */
  const REFRESH_MS = { least: 400, perRun: 0.5 };

  let report = $derived(data.report);

  const facts = $derived(
    [
      showTime(report.createdAt),
      `${plural(report.scenarios.length, 'scenario')} × ${plural(report.contenders.length, 'contender')} × ${plural(report.repeat, 'repeat')}`,
      `seed ${report.seed}`,
      `conversation ${report.conversation}`,
      report.start ? 'from the reference' : 'each contender builds',
      report.maxCostUsd && `cap ${showUsd(report.maxCostUsd)}`,
    ].filter(Boolean),
  );
  const bars = $derived([
    { count: report.healed, colour: 'bg-good' },
    { count: report.failed, colour: 'bg-bad' },
    { count: report.errors, colour: 'bg-warn' },
  ]);

  const polling = poll(
    () => (report.status === 'running' ? Math.max(REFRESH_MS.least, report.total * REFRESH_MS.perRun) : null),
    async () => {
      const latest = await call<SuiteReport>('GET', `/suites/${report.id}.json`);
      if (latest.id === report.id) report = latest;
    },
  );
</script>

<PageHeading title={report.name} within="Suites">
  {facts.join(' · ')}
  {#snippet actions()}
    {#if data.manages}<ShareSuite id={report.id} sharing={data.sharing} url={data.permalink} />{/if}
    <a class="button" href="/suites/{report.id}.json" download="suite-{report.id}.json">JSON</a>
    {#if data.caller}
      <a class="button" href="/api/suites/{report.id}?format=csv" download>CSV</a>
      <a class="button" href="/api/suites/{report.id}?format=junit" download>JUnit</a>
      <a class="button" href={galleryLink({ suite: report.id })}>Runs</a>
      <a class="button" href="/suites/compare?later={report.id}">Compare</a>
    {/if}
    {#if data.manages}<SuiteActions {report} />{/if}
  {/snippet}
</PageHeading>

{#if polling.problem}<p class="notice" role="alert">This page may be behind. {polling.problem}</p>{/if}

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
{#if report.pairs.length > 0}<Pairs {report} />{/if}

<div class="grid grid-cols-1 items-start gap-6 lg:grid-cols-[3fr_2fr]">
  <Grid {report} />
  <div class="space-y-6">
    {#if report.contenders.length > 1}<RatePlots {report} />{/if}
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
  </div>
</div>
