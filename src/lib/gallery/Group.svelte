<script lang="ts">
  import { clip, inert, plural } from '#core/text/describe.ts';
  import type { RunFilter, RunSummary, TriageGroup } from '#core/api/runs.ts';
  import { showTime } from '#lib/page/format.ts';
  import { runLink } from '#lib/page/links.ts';
  import RunRows from './RunRows.svelte';
  import type { Selected } from './selection.svelte.ts';
  import Tick from './Tick.svelte';

  let { group, filter, selected }: { group: TriageGroup; filter: RunFilter; selected: Selected } = $props();

  const STATES = {
    new: { label: 'newly failing', tone: 'bg-bad-soft text-bad font-semibold' },
    never_passed: { label: 'never passed', tone: 'text-ink' },
    no_verdict: { label: 'not judged', tone: 'bg-warn-soft text-warn' },
    recovered: { label: 'passed since', tone: 'bg-good-soft text-good' },
  };
  const { title, contender, reason, runs, regression } = $derived(group);
  const name = $derived([title, reason, contender].filter(Boolean).join(', '));
  const { label, tone } = $derived(STATES[group.state]);
  const newest = $derived(runs[0] as RunSummary);
  const place = $derived({ ...filter, via: 'triage' as const });
  let open = $state(false);
</script>

<section aria-label={name}>
  <div class="flex gap-3 px-4 py-2.5 text-sm">
    <label class="-m-2 flex p-2 pt-2.5">
      <Tick {runs} {selected} label="Select all of {name}" />
    </label>
    <div class="min-w-0 flex-1 space-y-1">
      <div class="flex flex-wrap items-baseline gap-x-2 gap-y-1">
        <span class="md:w-23"><span class={['tag whitespace-nowrap', tone]}>{label}</span></span>
        <h2 class="font-mono font-semibold wrap-anywhere">
          <a class="hover:underline" href={runLink(newest, place)}>{inert(title)}</a>
        </h2>
        <span class="font-mono text-xs">{reason}</span>
        {#if contender}<span class="text-muted text-xs wrap-anywhere">{inert(contender)}</span>{/if}
        <span class="flex flex-wrap items-baseline gap-x-3 gap-y-1 max-md:w-full md:ml-auto">
          {#if regression}
            <a class="link text-xs" href="/compare?a={regression.passed}&b={regression.failed}">
              Compare with the last pass
            </a>
          {/if}
          <time class="text-muted text-xs tabular-nums" datetime={newest.createdAt}>
            {showTime(newest.createdAt)}
          </time>
          <button
            class="button button-small min-w-20 justify-between"
            aria-expanded={open}
            onclick={() => (open = !open)}
          >
            {plural(runs.length, 'run')}<span aria-hidden="true">{open ? '▴' : '▾'}</span>
          </button>
        </span>
      </div>
      <p class="text-muted wrap-anywhere md:pl-25">{inert(clip(newest.message ?? '', 400))}</p>
    </div>
  </div>
  {#if open}<div class="border-line border-t md:ml-7"><RunRows {runs} {selected} {place} /></div>{/if}
</section>
