<script lang="ts">
  import type { ScenarioDetail } from '#core/scenario/saved.ts';
  import type { Scenario } from '#core/scenario/scenario.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import ScenarioDiff from './ScenarioDiff.svelte';

  interface Props {
    theirs: ScenarioDetail;
    mine: Scenario;
    onclose(): void;
    ontheirs(): void;
    /** Is given the version that the author has chosen to supersede. */
    onmine(over: number): void;
  }

  let { theirs, mine, onclose, ontheirs, onmine }: Props = $props();

  const newest = $derived(theirs.version ?? 0);
</script>

<Dialog bind:open={() => true, onclose} title="{theirs.name} already has a version {newest}" wide>
  <p>
    {theirs.versions[0]?.author ?? 'Someone'} saved it, and your draft did not start from it. Nothing has been saved.
    To keep both, close this and change the name. Yours would change it like this:
  </p>
  <div class="panel overflow-hidden"><ScenarioDiff before={theirs.scenario} after={mine} /></div>
  {#snippet actions()}
    <button class="button button-danger" onclick={ontheirs}>Discard mine</button>
    <button class="button button-primary" onclick={() => onmine(newest)}>
      Save mine as version {newest + 1}
    </button>
  {/snippet}
</Dialog>
