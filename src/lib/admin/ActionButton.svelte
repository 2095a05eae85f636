<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import Dialog from '#lib/components/Dialog.svelte';
  import { Action } from '#lib/components/action.svelte.ts';

  interface Props {
    label: string;
    /** What it acts on, for those who hear the button apart from its row. */
    subject?: string;
    /** What will follow. If given, the button asks first. */
    warning?: string;
    work(): Promise<unknown>;
  }
  let { label, subject, warning, work }: Props = $props();

  const action = new Action();
  const name = $derived(subject ? `${label}: ${subject}` : label);
  let open = $state(false);

  async function run(): Promise<void> {
    await action.run(() => work().then(() => refreshAll()));
    open = action.busy ? open : action.problem !== '';
  }

  function onclick(): void {
    action.problem = '';
    if (warning) open = true;
    else void run();
  }
</script>

<button
  type="button"
  class={['button button-small', warning && 'button-danger']}
  aria-label={name}
  aria-disabled={action.busy}
  {onclick}
>
  {label}
</button>
<Dialog bind:open title={name}>
  {#if warning}<p class="wrap-anywhere">{warning}</p>{/if}
  {#if action.problem}<p class="notice notice-bad" role="alert">{action.problem}</p>{/if}
  {#snippet actions()}
    {#if warning}<button class="button button-danger" onclick={run}>{label}</button>{/if}
  {/snippet}
</Dialog>
