<script lang="ts">
  import { clip, inert } from '#core/text/describe.ts';
  import { showDuration } from '#core/text/figures.ts';
  import type { RunSummary } from '#core/api/runs.ts';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { KIND_NAMES, showTime } from '#lib/page/format.ts';
  import { runLink, type ListPlace } from '#lib/page/links.ts';
  import type { Selected } from './selection.svelte.ts';
  import Tick from './Tick.svelte';

  let { runs, selected, place }: { runs: RunSummary[]; selected?: Selected; place?: ListPlace } = $props();
</script>

<ul class="divide-line divide-y text-sm" aria-label="Runs">
  {#each runs as run (run.id)}
    <li
      class={[
        'hover:bg-page relative flex gap-3 px-4 py-2 last:rounded-b-lg',
        selected?.has(run.id) && 'bg-page',
      ]}
    >
      {#if selected}
        <label class="z-10 -m-2 flex p-2 pt-2.5">
          <Tick runs={[run]} {selected} label="Select {run.title} of {showTime(run.createdAt)}" />
        </label>
      {/if}
      <div class="min-w-0 flex-1 space-y-0.5">
        <div class="flex flex-wrap items-baseline gap-x-2 gap-y-0.5">
          <span class="md:w-23"><VerdictBadge verdict={run.verdict} pending={run.status} /></span>
          <a
            href={runLink(run, place)}
            class={[
              'font-medium wrap-anywhere after:absolute after:inset-0',
              run.kind === 'heal' && 'font-mono',
            ]}
          >
            {inert(run.title)}
          </a>
          <span class="tag">{run.fault ?? KIND_NAMES[run.kind]}</span>
          {#if run.shared}<span class="tag bg-accent-soft text-accent">shared</span>{/if}
          <span class="text-muted flex flex-wrap gap-x-3 text-xs tabular-nums max-md:w-full md:ml-auto">
            {#if run.contender}<span class="wrap-anywhere">{inert(run.contender)}</span>{/if}
            {#if run.owner}<span class="wrap-anywhere">by {run.owner}</span>{/if}
            <span class="md:min-w-14 md:text-right">{run.ms === null ? '' : showDuration(run.ms)}</span>
            <time datetime={run.createdAt}>{showTime(run.createdAt)}</time>
          </span>
        </div>
        {#if run.reason}
          <p class="text-muted wrap-anywhere md:pl-25">
            <span class={['mr-1 font-mono text-xs', run.verdict === 'ERROR' ? 'text-warn' : 'text-bad']}>
              {run.reason}
            </span>
            {inert(clip(run.message ?? '', 400))}
          </p>
        {/if}
      </div>
    </li>
  {/each}
</ul>
