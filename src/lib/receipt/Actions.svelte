<script lang="ts">
  import { goto } from '$app/navigation';
  import type { RunSummary } from '#core/run-request.ts';
  import { Action, call } from '#lib/components/action.svelte.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Share from './Share.svelte';

  interface Props {
    run: RunSummary;
    /** The permalink. */
    url: string;
    member: boolean;
    manager: boolean;
    /** Where to go once the run is deleted. */
    onward?: string;
  }
  let { run, url, member, manager, onward = '/gallery' }: Props = $props();

  const action = new Action();
  let copied = $state(false);
  let deleting = $state(false);

  const copy = (): Promise<void> =>
    action.run(async () => {
      // A page served over plain HTTP has no clipboard.
      if (!isSecureContext) throw new Error(`Copy the link from here: ${url}`);
      await navigator.clipboard.writeText(url);
      copied = true;
    });
  const again = (): Promise<void> =>
    action.run(async () => goto(`/runs/${(await call('POST', `/api/runs/${run.id}/again`)).id}`));
  const remove = (): Promise<void> =>
    action.run(async () => {
      deleting = false;
      await call('DELETE', `/api/runs/${run.id}`);
      await goto(onward);
    });
</script>

{#if manager}<Share {run} {url} />{/if}
<button
  class="button"
  aria-disabled={action.busy}
  aria-live="polite"
  onclick={copy}
  onblur={() => (copied = false)}
>
  {copied ? (run.shared || !member ? 'Copied' : 'Copied, for members only') : 'Copy link'}
</button>
<a class="button" href="/receipts/{run.id}.json" download="{run.id}.json">JSON</a>
<a class="button" href="/receipts/{run.id}.html" download>HTML</a>
{#if { heal: member, repo: manager, code: false }[run.kind]}
  <button class="button" aria-disabled={action.busy} onclick={again}>Run again</button>
  {#if run.kind === 'heal'}<a class="button" href="/editor?from={run.id}">Fork</a>{/if}
{/if}
{#if manager}
  <button class="button button-danger" aria-disabled={action.busy} onclick={() => (deleting = true)}>
    Delete
  </button>
{/if}
{#if action.problem}<p class="notice notice-bad w-full" role="alert">{action.problem}</p>{/if}

<Dialog bind:open={deleting} title="Delete this run?">
  <p>Its receipt, input and event log are removed for good, and its link stops working.</p>
  {#snippet actions()}<button class="button button-danger" onclick={remove}>Delete for good</button>{/snippet}
</Dialog>
