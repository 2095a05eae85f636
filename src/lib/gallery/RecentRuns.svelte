<script lang="ts">
  import { inert } from '#core/text/describe.ts';
  import type { RunSummary } from '#core/api/runs.ts';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { showTime } from '#lib/page/format.ts';
  import { galleryLink, runLink } from '#lib/page/links.ts';
  import { refreshUntilEnded } from '#lib/page/poll.svelte.ts';

  interface Props {
    noun: 'runs' | 'tasks';
    runs: RunSummary[];
    /** The gallery's filter that finds them all. */
    filter: Record<string, string>;
  }

  /** A short list for a side column, which follows its runs until they end. */
  let { noun, runs, filter }: Props = $props();

  const id = $props.id();

  refreshUntilEnded(() => runs);
</script>

<section class="panel min-w-0 overflow-hidden" aria-labelledby={id}>
  <div class="panel-heading flex justify-between">
    <h2 {id}>Recent {noun}</h2>
    {#if runs.length > 0}<a class="link font-normal" href={galleryLink(filter)}>All {noun}</a>{/if}
  </div>
  <ul class="divide-line divide-y">
    {#each runs as run (run.id)}
      <li>
        <a
          class="hover:bg-sunken flex items-center gap-3 px-4 py-2 text-sm -outline-offset-2"
          href={runLink(run)}
        >
          <VerdictBadge verdict={run.verdict} pending={run.status} />
          <span class="min-w-0">
            <span class="block truncate">{inert((filter.scenario && run.contender) || run.title)}</span>
            <span class="hint block">{showTime(run.createdAt)}{run.reason && ` · ${run.reason}`}</span>
          </span>
        </a>
      </li>
    {:else}
      <li class="empty">No {noun} yet.</li>
    {/each}
  </ul>
</section>
