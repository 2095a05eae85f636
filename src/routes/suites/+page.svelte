<script lang="ts">
  import { showRate, showUsd } from '#core/figures.ts';
  import { plural } from '#core/describe.ts';
  import { endedOf } from '#suite/tally.ts';
  import { showTime } from '#suite/wording.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<svelte:head><title>Suites · Molt</title></svelte:head>

<div class="flex flex-wrap items-center gap-2">
  <h1 class="title mr-auto">Suites</h1>
  <a class="button" href="/import">Import</a>
  {#if data.suites.length > 1}<a class="button" href="/suites/compare">Compare</a>{/if}
  <a class="button button-primary" href="/suites/new">New suite</a>
</div>

<ul class="panel divide-line divide-y">
  {#each data.suites as suite (suite.id)}
    {const judged = $derived(suite.healed + suite.failed)}
    <li class="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 px-4 py-3 text-sm">
      <div class="min-w-0 wrap-anywhere">
        <a class="link font-medium" href="/suites/{suite.id}">{suite.name}</a>
        {#if suite.status === 'running'}<span class="tag">
            running, {endedOf(suite)} of {suite.total}
          </span>{/if}
        {#if suite.shared}<span class="tag">shared</span>{/if}
        <p class="hint mt-0.5">{showTime(suite.createdAt)} · {suite.contenders.join(' · ')}</p>
      </div>
      <div class="tabular-nums sm:text-right">
        <span class="font-medium">
          {judged > 0 ? `${showRate(suite.healed / judged)} healed` : 'No verdict'}
        </span>
        {#if suite.errors > 0}<span class="text-warn">· {suite.errors} ERROR</span>{/if}
        <p class="hint mt-0.5">{plural(suite.total, 'run')} · cost {showUsd(suite.costUsd)}</p>
      </div>
    </li>
  {:else}
    <li class="empty">
      No suites yet. A suite runs many scenarios against several models, and tells which heals best and at
      what cost.
    </li>
  {/each}
</ul>
{#if data.next}<a class="button" href="?cursor={data.next}">Older suites</a>{/if}
