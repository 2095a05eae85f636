<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import { plural } from '#core/text/describe.ts';
  import { showSpent } from '#core/text/figures.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import { withQuery } from '#lib/page/links.ts';
  import type { SuiteReport } from '#suite/types.ts';

  let { report }: { report: SuiteReport } = $props();

  const id = $props.id();
  const action = new Action();
  const path = $derived(`/api/suites/${report.id}`);
  const retryLabel = $derived(`Retry ${plural(report.errors, 'ERROR run')}`);
  let asking = $state(false);
  let cap = $derived(report.maxCostUsd);

  const post = (to: string): Promise<void> =>
    action.run(async () => {
      await call('POST', path + to);
      asking = false;
      await refreshAll();
    });
  const retry = (): Promise<void> => post(withQuery('/retry', { maxCostUsd: cap ?? 'none' }));
</script>

{#if report.status === 'running'}
  <button class="button" aria-disabled={action.busy} onclick={() => post('/cancel')}>Cancel</button>
{:else if report.errors > 0}
  <button
    class="button button-primary"
    aria-disabled={action.busy}
    onclick={() => (report.maxCostUsd ? (asking = true) : retry())}
  >
    {retryLabel}
  </button>
{/if}
<ActionButton
  label="Delete"
  confirm="Delete for good"
  warning="This suite's report is removed, and runs under way are cancelled. Its receipts stay in the gallery, and become private if the suite shared them."
  small={false}
  onward="/suites"
  work={() => call('DELETE', path)}
/>
{#if !asking}<Problem text={action.problem} class="w-full" />{/if}

<Dialog bind:open={asking} title={retryLabel}>
  <form {id} onsubmit={(event) => (event.preventDefault(), retry())}>
    <label class="field">
      Spending cap, $ <input
        class="input"
        type="number"
        min="0"
        step="any"
        placeholder="None"
        bind:value={cap}
      />
      <span class="hint">
        It covers the whole suite, which has spent {showSpent(report.costUsd, report.unreportedRequests > 0)}.
        Leave it empty for no cap.
      </span>
    </label>
  </form>
  <Problem text={action.problem} />
  {#snippet actions()}<button form={id} class="button button-primary" aria-disabled={action.busy}>
      Retry
    </button>{/snippet}
</Dialog>
