<script lang="ts">
  import { onMount } from 'svelte';
  import type { AgentName } from '#core/agent/registry.ts';
  import type { ContenderChoice, OfferedContender } from '#core/api/contenders.ts';
  import { call, explain } from '#lib/page/api.ts';
  import { showSaved } from '#lib/page/contenders.ts';
  import ContenderFields from './ContenderFields.svelte';

  interface Props {
    /** A saved contender or one's own fields, as a request takes either. */
    contender: ContenderChoice;
    /** For a repository task, the server's agent for those. */
    taskAgent?: AgentName;
  }
  let { contender = $bindable(), taskAgent }: Props = $props();

  const id = $props.id();
  let offered = $state<OfferedContender[]>([]);
  let problem = $state('');
  /** What was typed before a saved contender was picked. */
  let own: ContenderChoice = {};
  const picked = $derived(offered.find(({ name }) => name === contender.saved));

  onMount(async () => {
    try {
      offered = (await call<{ contenders: OfferedContender[] }>('GET', '/api/contenders')).contenders;
    } catch (error) {
      problem = explain(error);
    }
  });

  function pick(saved: string): void {
    if (!contender.saved) own = contender;
    contender = saved ? { saved } : own;
  }
</script>

<div class="space-y-3">
  {#if offered.length > 0}
    <div class="field">
      <label for={id}>Saved contender</label>
      <select {id} class="input" bind:value={() => contender.saved ?? '', pick}>
        <option value="">None: choose below</option>
        {#each offered as { name } (name)}<option value={name}>{name}</option>{/each}
      </select>
      {#if picked}<p class="hint wrap-anywhere">{showSaved(picked)}</p>{/if}
    </div>
  {/if}
  {#if problem}<p class="field-error" role="alert">
      The saved contenders could not be listed. {problem}
    </p>{/if}
  {#if !contender.saved}<ContenderFields bind:contender {taskAgent} />{/if}
</div>
