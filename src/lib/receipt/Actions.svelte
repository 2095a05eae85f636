<script lang="ts">
  import type { RunSummary } from '#core/api/runs.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import CopyField from '#lib/components/CopyField.svelte';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call, startAndWatch } from '#lib/page/api.ts';
  import { copyText } from '#lib/page/clipboard.ts';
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
  let refused = $state(false);

  const copy = (): Promise<void> =>
    action.run(async () => {
      copied = await copyText(url);
      refused = !copied;
    });
  const again = (): Promise<void> => action.run(() => startAndWatch(`/api/runs/${run.id}/again`));
</script>

{#if manager}<Share {run} {url} />{/if}
<!-- The answer floats, so that no button moves from under the pointer. -->
<span class="relative flex">
  <button class="button" aria-disabled={action.busy} onclick={copy} onblur={() => (copied = false)}>
    Copy link
  </button>
  <span aria-live="polite" class="pointer-events-none absolute top-full left-1/2 z-10 mt-1 -translate-x-1/2">
    {#if copied}
      <span class="panel block px-2 py-1 text-xs whitespace-nowrap shadow">
        {run.shared || !member ? 'Copied' : 'Copied, for members only'}
      </span>
    {/if}
  </span>
</span>
<a class="button" href="/receipts/{run.id}.json" download="{run.id}.json">JSON</a>
<a class="button" href="/receipts/{run.id}.html" download>HTML</a>
{#if { heal: member, repo: manager, code: false }[run.kind]}
  <button class="button" aria-disabled={action.busy} onclick={again}>Run again</button>
  {#if run.kind === 'heal'}<a class="button" href="/editor?from={run.id}">Fork</a>{/if}
  {#if run.kind === 'repo'}<a class="button" href="/tasks/new?from={run.id}">Edit and run</a>{/if}
{/if}
{#if manager}
  <ActionButton
    label="Delete"
    confirm="Delete for good"
    warning="This run's receipt, input and event log are removed, and its link stops working."
    small={false}
    {onward}
    work={() => call('DELETE', `/api/runs/${run.id}`)}
  />
{/if}
<Problem text={action.problem} class="w-full" />
<Dialog bind:open={refused} title="Copy the link from here"><CopyField label="Link" value={url} /></Dialog>
