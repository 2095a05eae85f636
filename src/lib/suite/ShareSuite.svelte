<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { Sharing } from '#db/suites.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import ShareLink from '#lib/components/ShareLink.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import { withQuery } from '#lib/page/links.ts';

  let { id, sharing, url }: { id: string; sharing: Sharing; url: string } = $props();

  const action = new Action();
  const shared = $derived(sharing !== 'private');
  let open = $state(false);
  let receipts = $derived(sharing === 'receipts');
  /** Whether the tick differs from what is shared already. */
  const changed = $derived(shared && receipts !== (sharing === 'receipts'));

  const share = (on: boolean): Promise<void> =>
    action.run(async () => {
      await call(on ? 'PUT' : 'DELETE', withQuery(`/api/suites/${id}/share`, { receipts: on && receipts }));
      await refreshAll();
    });
</script>

<button class="button" aria-disabled={action.busy} onclick={() => (open = true)}>
  {shared ? 'Unshare' : 'Share'}
</button>

<Dialog bind:open title={shared ? 'This suite is shared' : 'Share this suite?'}>
  <p>
    Anyone with the link {shared ? 'sees' : 'will see'} its name and settings, the names of its scenarios and models,
    each run's verdict, and its tokens and cost. The report holds no prompt, fixture or code.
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
  <ShareLink
    {url}
    {shared}
    label={sharing === 'receipts'
      ? 'The report and its receipts are public at'
      : 'The report alone is public at'}
  >
    For others to open it, set MOLT_PUBLIC_URL.
  </ShareLink>
  <Problem text={action.problem} />
  {#snippet actions()}
    <button
      class={['button', !shared && 'button-primary']}
      aria-disabled={action.busy}
      onclick={() => share(!shared)}
    >
      {shared ? 'Make it private' : 'Make it public'}
    </button>
    {#if changed}<button
        class="button button-primary"
        aria-disabled={action.busy}
        onclick={() => share(true)}
      >
        Save
      </button>{/if}
  {/snippet}
</Dialog>
