<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ContenderChoice } from '#core/api/contenders.ts';
  import type { RunRequest } from '#core/api/runs.ts';
  import ContenderPicker from '#lib/components/ContenderPicker.svelte';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { startAndWatch } from '#lib/page/api.ts';

  interface Props {
    open: boolean;
    title: string;
    scenario(): RunRequest['scenario'];
    children?: Snippet;
  }
  let { open = $bindable(), title, scenario, children }: Props = $props();

  const id = $props.id();
  let contender = $state<ContenderChoice>({});
  let seed = $state<number | null>(null);
  const action = new Action();

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(() =>
      startAndWatch('/api/runs', { scenario: scenario(), ...contender, seed: seed ?? undefined }),
    );
  }
</script>

<Dialog bind:open {title}>
  {@render children?.()}
  <form {id} class="space-y-3" {onsubmit}>
    <ContenderPicker bind:contender />
    <label class="field w-40">
      Seed <input class="input" type="number" min="0" placeholder="random" bind:value={seed} />
    </label>
  </form>
  <Problem text={action.problem} />
  {#snippet actions()}<button form={id} class="button button-primary" aria-disabled={action.busy}>
      Start the run
    </button>{/snippet}
</Dialog>
