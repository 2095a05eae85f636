<script lang="ts">
  import { onMount } from 'svelte';
  import type { AgentInfo } from '#core/agent/agent.ts';
  import type { AgentName } from '#core/agent/registry.ts';
  import { call, explain } from '#lib/page/api.ts';
  import ConnectModel from './ConnectModel.svelte';

  /** Each is undefined while the server's default is wanted, so both can go into a request as they are. */
  let { agent = $bindable(), model = $bindable() }: { agent?: AgentName; model?: string } = $props();

  const id = $props.id();
  let offer = $state<{ default: AgentInfo | null; models: string[] }>();
  let problem = $state('');
  const shown = $derived(agent ?? (!model && offer?.default?.name === 'baseline' ? 'baseline' : 'pi'));

  onMount(async () => {
    try {
      offer = await call('GET', '/api/models');
    } catch (error) {
      problem = explain(error);
    }
  });

  function choose(name: AgentName): void {
    agent = name;
    if (name === 'baseline') model = undefined;
  }
</script>

<div class="flex flex-wrap gap-3">
  <div class="field">
    <label for="{id}-agent">Agent</label>
    <select id="{id}-agent" class="input" bind:value={() => shown, choose}>
      <option value="pi">pi</option>
      <option value="baseline">baseline, no model</option>
    </select>
  </div>
  {#if shown === 'pi'}
    <label class="field min-w-48 flex-1">
      Model
      <input
        class="input"
        list="{id}-models"
        spellcheck="false"
        placeholder={offer?.default?.model ?? 'provider/id'}
        bind:value={() => model ?? '', (text) => (model = text.trim() || undefined)}
      />
    </label>
    <datalist id="{id}-models">
      {#each offer?.models as name (name)}<option value={name}></option>{/each}
    </datalist>
    {#if offer?.models.length === 0}<p class="hint w-full">
        pi needs a model, and this server has found none. <ConnectModel />
      </p>{/if}
  {/if}
  {#if problem}<p class="field-error w-full" role="alert">The models could not be listed. {problem}</p>{/if}
</div>
