<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Snippet } from 'svelte';
  import type { AgentName } from '#core/agent.ts';
  import type { RunOptions } from '#core/run-request.ts';
  import { Action } from '#lib/components/action.svelte.ts';
  import AgentPicker from '#lib/components/AgentPicker.svelte';
  import Dialog from '#lib/components/Dialog.svelte';

  interface Props {
    open: boolean;
    title: string;
    /** Resolves to the run's id. */
    start(options: RunOptions): Promise<string>;
    children?: Snippet;
  }
  let { open = $bindable(), title, start, children }: Props = $props();

  const id = $props.id();
  let agent = $state<AgentName>();
  let model = $state<string>();
  let seed = $state<number | null>(null);
  const action = new Action();

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => goto(`/runs/${await start({ agent, model, seed: seed ?? undefined })}`));
  }
</script>

<Dialog bind:open {title}>
  {@render children?.()}
  <form {id} class="space-y-3" {onsubmit}>
    <AgentPicker bind:agent bind:model />
    <label class="field w-40">
      Seed <input class="input" type="number" min="0" placeholder="random" bind:value={seed} />
    </label>
  </form>
  {#if action.problem}<p class="notice notice-bad" role="alert">{action.problem}</p>{/if}
  {#snippet actions()}<button form={id} class="button button-primary" disabled={action.busy}>
      Start the run
    </button>{/snippet}
</Dialog>
