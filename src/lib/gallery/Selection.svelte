<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import pMap from 'p-map';
  import type { Snippet } from 'svelte';
  import { plural } from '#core/text/describe.ts';
  import type { RunSummary } from '#core/api/runs.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call, explain } from '#lib/page/api.ts';
  import type { Selected } from './selection.svelte.ts';
  import Tick from './Tick.svelte';

  interface Props {
    /** Those of this page. */
    runs: RunSummary[];
    /** How many there are on all pages. */
    total: number;
    selected: Selected;
    member: boolean;
    /** Goes at the end of the bar. */
    children?: Snippet;
  }
  let { runs, total, selected, member, children }: Props = $props();

  const AT_ONCE = 4;
  const JOBS = {
    again: {
      verb: 'Run again',
      done: 'Started',
      warning:
        'A heal run gets the same scenario, contender and seed. A task may open another pull request. A run with a model spends tokens.',
      send: (id: string) => call('POST', `/api/runs/${id}/again`),
    },
    delete: {
      verb: 'Delete for good',
      done: 'Deleted',
      warning: 'Their receipts, inputs and event logs are removed, and their links stop working.',
      send: (id: string) => call('DELETE', `/api/runs/${id}`),
    },
  };

  const action = new Action();
  let job = $state.raw(JOBS.again);
  let asking = $state(false);
  let report = $state('');
  const shown = $derived(new Map(runs.map((run) => [run.id, run])));
  /** Oldest first, and as this page has them if it does. */
  const chosen = $derived(
    [...selected.values()]
      .map((run) => shown.get(run.id) ?? run)
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt)),
  );
  const elsewhere = $derived(chosen.filter(({ id }) => !shown.has(id)).length);
  const comparable = $derived(chosen.length === 2 && chosen.every(({ status }) => status === 'ended'));

  function ask(wanted: typeof job): void {
    job = wanted;
    asking = !action.busy;
  }

  /** A run that is refused stays selected, and the others go ahead. */
  async function carryOut(): Promise<void> {
    asking = false;
    const ids = chosen.map(({ id }) => id);
    const refusals: string[] = [];
    let done = 0;
    const attempt = async (id: string): Promise<void> => {
      try {
        await job.send(id);
        selected.delete(id);
        done++;
      } catch (error) {
        refusals.push(explain(error));
      }
      report = `${job.done} ${done} of ${plural(ids.length, 'run')}.`;
    };
    await pMap(ids, attempt, { concurrency: AT_ONCE });
    await refreshAll();
    if (refusals.length > 0) throw new Error([...new Set(refusals)].join('\n'));
  }
</script>

<div
  class="bg-page sticky top-0 z-20 flex min-h-10 flex-wrap items-center gap-x-2 md:gap-x-3 gap-y-1.5 px-4.25 py-1.5 text-sm"
>
  {#if runs.length > 0}
    <Tick {runs} {selected} label="Select all on this page" />
    <span class="text-muted">
      {plural(total, 'run')}.
      {#if chosen.length === 0}
        Select two to compare.
      {:else}
        {chosen.length} selected{elsewhere > 0 ? `, ${elsewhere} of them on other pages` : ''}.
      {/if}
    </span>
  {/if}
  {#if chosen.length > 0}<button class="button button-small" onclick={() => selected.clear()}>
      Select none
    </button>{/if}
  {#if comparable}<a class="button button-small" href="/compare?a={chosen[0]?.id}&b={chosen[1]?.id}">
      Compare
    </a>{/if}
  {#if member && chosen.length > 0}
    <button class="button button-small" aria-disabled={action.busy} onclick={() => ask(JOBS.again)}>
      Run again
    </button>
    <button
      class="button button-small button-danger"
      aria-disabled={action.busy}
      onclick={() => ask(JOBS.delete)}
    >
      Delete
    </button>
  {/if}
  <span role="status" class="ml-auto font-medium">{report}</span>
  {@render children?.()}
  <Problem text={action.problem} class="w-full" />
</div>

<Dialog bind:open={asking} title="{job.verb}: {plural(chosen.length, 'run')}?">
  <p>{job.warning}</p>
  {#snippet actions()}
    <button
      class={['button', job === JOBS.delete ? 'button-danger' : 'button-primary']}
      onclick={() => action.run(carryOut)}
    >
      {job.verb}
    </button>
  {/snippet}
</Dialog>
