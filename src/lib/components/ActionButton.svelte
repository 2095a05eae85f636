<script lang="ts">
  import { goto, refreshAll } from '$app/navigation';
  import { Action } from '#lib/page/action.svelte.ts';
  import Dialog from './Dialog.svelte';
  import Problem from './Problem.svelte';

  interface Props {
    label: string;
    /** What it acts on, for those who hear the button apart from its row. */
    subject?: string;
    /** What will follow. If given, the button asks first. */
    warning?: string;
    /** The words on the button that confirms. */
    confirm?: string;
    /** Where to go afterwards. Without it, the page's data is loaded again. */
    onward?: string;
    small?: boolean;
    work(): Promise<unknown>;
  }
  let { label, subject, warning, confirm = label, onward, small = true, work }: Props = $props();

  const action = new Action();
  const name = $derived(subject ? `${label}: ${subject}` : label);
  let open = $state(false);

  async function run(): Promise<void> {
    await action.run(() => work().then(() => (onward ? goto(onward) : refreshAll())));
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
  class={['button', small && 'button-small', warning && 'button-danger']}
  aria-label={name}
  aria-disabled={action.busy}
  {onclick}
>
  {label}
</button>
<Dialog bind:open title={name}>
  {#if warning}<p class="wrap-anywhere">{warning}</p>{/if}
  <Problem text={action.problem} />
  {#snippet actions()}
    {#if warning}<button class="button button-danger" aria-disabled={action.busy} onclick={run}>
        {confirm}
      </button>{/if}
  {/snippet}
</Dialog>
