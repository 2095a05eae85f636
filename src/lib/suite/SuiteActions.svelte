<script lang="ts">
  import { goto, refreshAll } from '$app/navigation';
  import { request } from '#client/http.ts';
  import { showUsd } from '#core/figures.ts';
  import { plural } from '#core/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import type { Sharing } from '#db/suites.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import type { SuiteReport } from '#suite/report.ts';

  interface Props {
    report: SuiteReport;
    sharing: Sharing;
    permalink: string;
  }
  let { report, sharing, permalink }: Props = $props();

  const open = $state({ share: false, retry: false, delete: false });
  let receipts = $derived(sharing === 'receipts');
  let cap = $state<number | null>(null);
  let busy = $state(false);
  let problem = $state('');

  async function act(method: string, path: string, then: () => Promise<void> = refreshAll): Promise<void> {
    [busy, problem] = [true, ''];
    try {
      await request({ baseUrl: '' }, method, `/api/suites/${report.id}${path}`);
      open.retry = false;
      await then();
    } catch (error) {
      problem = messageOf(error);
    }
    busy = false;
  }

  const retry = (): Promise<void> => act('POST', `/retry?maxCostUsd=${cap ?? ''}`);

  function show(dialog: keyof typeof open): void {
    [problem, cap, open[dialog]] = ['', report.maxCostUsd, true];
  }
</script>

{#snippet trouble()}
  {#if problem}<p class="notice notice-bad w-full" role="alert">{problem}</p>{/if}
{/snippet}

<div class="flex flex-wrap gap-2">
  {#if report.status === 'running'}
    <button class="button" disabled={busy} onclick={() => act('POST', '/cancel')}>Cancel</button>
  {:else if report.errors > 0}
    <button
      class="button button-primary"
      disabled={busy}
      onclick={() => (report.maxCostUsd ? show('retry') : retry())}
    >
      Retry {plural(report.errors, 'ERROR run')}
    </button>
  {/if}
  <button class="button" onclick={() => show('share')}>{sharing === 'private' ? 'Share' : 'Shared'}</button>
  <button class="button button-danger" onclick={() => show('delete')}>Delete</button>
</div>
{#if !Object.values(open).includes(true)}{@render trouble()}{/if}

<Dialog bind:open={open.share} title="Share this suite">
  <p>
    Anyone with the link will see its name and settings, the names of its scenarios and models, each run's
    verdict, and its tokens and cost. The report holds no prompt, fixture or code.
  </p>
  <label class="flex gap-2">
    <input type="checkbox" class="mt-0.5 shrink-0" bind:checked={receipts} />
    <span>
      Share its receipts too
      <span class="hint block">
        They appear in the public gallery, with prompts, visible fixtures, transcripts and code. That code is
        the reference wherever a run started from it. Hidden fixtures are never in a receipt.
      </span>
    </span>
  </label>
  {#if sharing !== 'private'}
    <label class="field">
      {sharing === 'receipts' ? 'The report and its receipts are public at' : 'The report alone is public at'}
      <input
        class="input"
        readonly
        value={permalink}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
    </label>
  {/if}
  {@render trouble()}
  {#snippet actions()}
    {#if sharing !== 'private'}
      <button class="button" disabled={busy} onclick={() => act('DELETE', '/share')}>Stop sharing</button>
    {/if}
    {#if sharing !== (receipts ? 'receipts' : 'report')}
      <button
        class="button button-primary"
        disabled={busy}
        onclick={() => act('PUT', `/share?receipts=${receipts}`)}
      >
        {sharing === 'private' ? 'Make public' : 'Save'}
      </button>
    {/if}
  {/snippet}
</Dialog>

<Dialog bind:open={open.retry} title="Retry {plural(report.errors, 'ERROR run')}">
  <label class="field">
    Spending cap, $ <input class="input" type="number" min="0" step="any" bind:value={cap} />
    <span class="hint">It covers the whole suite, which has spent {showUsd(report.costUsd)}.</span>
  </label>
  {@render trouble()}
  {#snippet actions()}<button class="button button-primary" disabled={busy} onclick={retry}>
      Retry
    </button>{/snippet}
</Dialog>

<Dialog bind:open={open.delete} title="Delete this suite?">
  <p>
    Its report is gone for good, and runs under way are cancelled. Its receipts stay in the gallery, and
    become private if the suite shared them.
  </p>
  {@render trouble()}
  {#snippet actions()}
    <button
      class="button button-danger"
      disabled={busy}
      onclick={() => act('DELETE', '', () => goto('/suites'))}
    >
      Delete the suite
    </button>
  {/snippet}
</Dialog>
