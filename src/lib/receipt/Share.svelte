<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { RunSummary } from '#core/api/runs.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import ShareLink from '#lib/components/ShareLink.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';

  let { run, url }: { run: RunSummary; url: string } = $props();

  const action = new Action();
  let open = $state(false);

  const PUBLIC = {
    heal: [
      "The scenario's prompt and its visible fixtures",
      'The code before the fault, which may be your reference, and every repair',
      "The agent's whole transcript, its model, system prompt, tokens and cost",
    ],
    code: ["Every step's code and capabilities", 'Inputs, results, logs and errors'],
    repo: [
      "The repository's name, the task and the changes, even if the repository is private",
      "The output of the checks, the agent's whole transcript, its model, system prompt, tokens and cost",
    ],
  };

  const toggle = (): Promise<void> =>
    action.run(async () => {
      await call(run.shared ? 'DELETE' : 'PUT', `/api/runs/${run.id}/share`);
      await refreshAll();
    });
</script>

<button class="button" aria-disabled={action.busy} onclick={() => (open = true)}>
  {run.shared ? 'Unshare' : 'Share'}
</button>

<Dialog bind:open title={run.shared ? 'This receipt is shared' : 'Share this receipt?'}>
  <p>
    Anyone who can reach this server {run.shared ? 'can' : 'will be able to find it in the gallery and'} read:
  </p>
  <ul class="list-disc space-y-0.5 pl-5">
    {#each PUBLIC[run.kind] as item (item)}<li>{item}</li>{/each}
  </ul>
  {#if run.verdict === 'ERROR'}
    <p>The cause of the ERROR is shown too. It may name your model's server, and quote its reply.</p>
  {/if}
  {#if run.kind === 'heal'}<p>Hidden fixtures stay private: a receipt only counts them.</p>{/if}
  <p>Who started the run stays private.</p>
  <ShareLink {url} shared={run.shared}>
    To send the receipt to someone,
    <a class="underline" href="/receipts/{run.id}.html" download>download it as one HTML file</a>, or set
    MOLT_PUBLIC_URL.
  </ShareLink>
  <Problem text={action.problem} />
  {#snippet actions()}
    <button class={['button', !run.shared && 'button-primary']} aria-disabled={action.busy} onclick={toggle}>
      {run.shared ? 'Make it private' : 'Make it public'}
    </button>
  {/snippet}
</Dialog>
