<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { Snippet } from 'svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';

  /** Runs a change, shows the sentence that it resolves to, and reloads the lists. */
  type Change = (work: () => Promise<string>) => Promise<void>;

  interface Props {
    title: string;
    capability: string;
    children: Snippet<[Change, boolean]>;
  }
  let { title, capability, children }: Props = $props();

  const action = new Action();
  let done = $state('');
  const change: Change = (work) =>
    action.run(async () => {
      done = '';
      done = await work().finally(refreshAll);
    });
</script>

<section class="panel min-w-0" aria-label={title}>
  <h2 class="panel-heading">{title} <span class="tag ml-1">{capability}</span></h2>
  <div class="space-y-3 p-4">
    <Problem text={action.problem} />
    {#if done}<p class="notice notice-good" role="status">{done}</p>{/if}
    {@render children(change, action.busy)}
  </div>
</section>
