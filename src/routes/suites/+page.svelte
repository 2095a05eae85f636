<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { showRate, showSpent } from '#core/text/figures.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Pager from '#lib/components/Pager.svelte';
  import { showTime } from '#lib/page/format.ts';
  import { refreshUntilEnded } from '#lib/page/poll.svelte.ts';
  import { endedOf } from '#suite/tally.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  refreshUntilEnded(() => data.suites);
</script>

<PageHeading title="Suites">
  Many scenarios against several contenders: which heals best, and at what cost.
  {#snippet actions()}<a class="button" href="/import">Import</a>
    {#if data.suites.length > 1}<a class="button" href="/suites/compare">Compare</a>{/if}
    <a class="button button-primary" href="/suites/new">New suite</a>{/snippet}
</PageHeading>

<ul class="panel divide-line divide-y">
  {#each data.suites as suite (suite.id)}
    <li class="grid gap-x-6 gap-y-1 px-4 py-3 text-sm sm:grid-cols-2">
      <div class="min-w-0 wrap-anywhere">
        <a class="link font-medium" href="/suites/{suite.id}">{suite.name}</a>
        {#if suite.status === 'running'}<span class="tag">
            running, {endedOf(suite)} of {suite.total}
          </span>{/if}
        {#if suite.shared}<span class="tag">shared</span>{/if}
        <p class="hint mt-0.5">
          {showTime(suite.createdAt)} · {plural(suite.total, 'run')} · cost
          {showSpent(suite.costUsd, suite.unreportedRequests > 0)}
          {#if suite.errors > 0}<span class="text-warn">· {suite.errors} ERROR</span>{/if}
        </p>
      </div>
      <dl class="space-y-0.5">
        {#each suite.scores as { healed, failed }, index (index)}
          <div class="flex justify-between gap-4">
            <dt class="text-muted min-w-0 wrap-anywhere">{suite.contenders[index]}</dt>
            <dd class="font-medium whitespace-nowrap tabular-nums">
              {healed + failed > 0 ? `${showRate(healed / (healed + failed))} healed` : 'No verdict'}
            </dd>
          </div>
        {/each}
      </dl>
    </li>
  {:else}
    <li class="empty">
      No suites yet. <a class="link" href="/suites/new">Start one</a>
    </li>
  {/each}
</ul>
<Pager next={data.next} />
