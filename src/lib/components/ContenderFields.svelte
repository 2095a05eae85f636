<script lang="ts">
  import { onMount } from 'svelte';
  import { EDIT_FORMATS, type AgentInfo, type EditFormat } from '#core/agent/agent.ts';
  import type { Contender } from '#core/agent/contender.ts';
  import { EFFORTS } from '#core/agent/model.ts';
  import { AGENT_NAMES, AGENTS, isProgram, type AgentName } from '#core/agent/registry.ts';
  import { call, explain } from '#lib/page/api.ts';
  import ConnectModel from './ConnectModel.svelte';

  interface Props {
    /** A field is undefined while the server's default is wanted, so this can go into a request as it is. */
    contender: Contender;
    /** For a repository task, the server's agent for those. */
    taskAgent?: AgentName;
    /** Offers only a built-in agent and its model. */
    brief?: boolean;
  }
  let { contender = $bindable(), taskAgent, brief }: Props = $props();

  const FORMAT_NOTES: Record<EditFormat, string> = {
    anchors: 'anchors: edits name lines',
    replace: 'replace: search and replace',
    whole: 'whole: no tools, for small models',
  };

  const id = $props.id();
  let offer = $state<{ default: AgentInfo | null; models: string[] }>();
  let problem = $state('');
  const agents = $derived(
    AGENT_NAMES.filter((name) => (brief ? AGENTS[name].builtIn : !taskAgent || !AGENTS[name].repairsOnly)),
  );
  const formats = $derived(EDIT_FORMATS.filter((format) => !taskAgent || format !== 'whole'));
  const agent = $derived(
    contender.agent ??
      taskAgent ??
      (!contender.model && offer?.default?.name === 'baseline' ? 'baseline' : 'pi'),
  );
  const row = $derived(AGENTS[agent]);
  const usesProxy = (name: AgentName): boolean => ['required', 'optional'].includes(AGENTS[name].model);

  onMount(async () => {
    try {
      offer = await call('GET', '/api/models');
    } catch (error) {
      problem = explain(error);
    }
  });

  /** Keeps only what the new agent has a use for. */
  function choose(name: AgentName): void {
    const { label, model, effort, systemPrompt } = contender;
    contender = {
      label,
      agent: name,
      ...(usesProxy(name) && { model, effort }),
      ...(AGENTS[name].model !== 'none' && { systemPrompt }),
    };
  }

  const get = (field: keyof Contender) => (): string => contender[field] ?? '';
  const set = (field: keyof Contender) => (text: string) => {
    // A command by itself would be taken for another agent's.
    const named = field === 'agentCommand' && { agent };
    contender = { ...contender, ...named, [field]: (field === 'model' ? text.trim() : text) || undefined };
  };
</script>

{#snippet command(label: string, placeholder: string)}
  <label class="field w-full">
    {label}
    <input
      class="input font-mono"
      spellcheck="false"
      {placeholder}
      bind:value={get('agentCommand'), set('agentCommand')}
    />
  </label>
{/snippet}

<div class="flex flex-wrap gap-3">
  <div class="field">
    <label for="{id}-agent">Agent</label>
    <select id="{id}-agent" class="input" aria-describedby="{id}-note" bind:value={() => agent, choose}>
      {#each agents as name (name)}
        <option value={name}>{name}{AGENTS[name].model === 'none' ? ', no model' : ''}</option>
      {/each}
    </select>
  </div>
  {#if usesProxy(agent)}
    <label class="field min-w-48 flex-1">
      Model
      <input
        class="input"
        list="{id}-models"
        spellcheck="false"
        placeholder={offer?.default?.model ?? (row.model === 'optional' ? 'None' : 'provider/id')}
        bind:value={get('model'), set('model')}
      />
    </label>
    <datalist id="{id}-models">
      {#each offer?.models as name (name)}<option value={name}></option>{/each}
    </datalist>
  {/if}
  <p id="{id}-note" class="hint -mt-1 w-full">
    {row.note}
    {#if row.model === 'required' && offer?.models.length === 0}
      This server has found no model. <ConnectModel />
    {/if}
  </p>
  {#if row.command === 'line'}
    {@render command('Shell command', taskAgent === agent ? "The server's" : '/opt/agents/my-agent')}
  {/if}
  {#if problem}<p class="field-error w-full" role="alert">The models could not be listed. {problem}</p>{/if}

  {#if row.model !== 'none' && !brief}
    <details class="w-full">
      <summary class="text-muted cursor-pointer text-sm">Prompt, effort and more</summary>
      <div class="flex flex-wrap gap-3 pt-3">
        <label class="field w-full">
          System prompt
          <textarea
            class="input"
            rows="3"
            placeholder="Added to the agent's own"
            bind:value={get('systemPrompt'), set('systemPrompt')}></textarea>
        </label>
        {#if usesProxy(agent)}
          <div class="field">
            <label for="{id}-effort">Effort</label>
            <select id="{id}-effort" class="input" bind:value={get('effort'), set('effort')}>
              <option value="">Default</option>
              {#each EFFORTS as effort (effort)}<option>{effort}</option>{/each}
            </select>
          </div>
        {/if}
        {#if !isProgram({ agent, agentCommand: contender.agentCommand })}
          <div class="field">
            <label for="{id}-format">Edit format</label>
            <select id="{id}-format" class="input" bind:value={get('editFormat'), set('editFormat')}>
              <option value="">Default</option>
              {#each formats as format (format)}<option value={format}>{FORMAT_NOTES[format]}</option>{/each}
            </select>
          </div>
        {/if}
        <label class="field min-w-40 flex-1">
          Label <input
            class="input"
            placeholder="Its name in reports"
            bind:value={get('label'), set('label')}
          />
        </label>
        {#if row.command === 'program'}
          {@render command('Program', row.builtIn ? `Empty for the built-in ${agent}` : agent)}
        {/if}
      </div>
    </details>
  {/if}
</div>
