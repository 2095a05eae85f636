<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import { AGENTS, TASK_AGENT_NAMES } from '#core/agent/registry.ts';
  import Form from '#lib/admin/Form.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import Section from '#lib/components/Section.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import { refreshWhile } from '#lib/page/poll.svelte.ts';
  import type { OnboardingChange } from '#tasks/onboarding.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { github, agent, hub } = $derived(data);
  const action = new Action();
  let harness = $derived(agent.harness);
  const HUB_STATES = {
    offline: 'Not connected.',
    connecting: 'Connecting…',
    online: 'Online, and taking tasks.',
    retrying: 'Trying again.',
    refused: 'The hub refused the token.',
  };
  const connected = $derived(!['offline', 'refused'].includes(hub.state));

  const save = (change: object): Promise<unknown> => call('PATCH', '/api/admin/repositories', change);

  refreshWhile(() => hub.state === 'connecting');
</script>

{#snippet button(label: string, change: OnboardingChange)}
  <button
    type="button"
    class="button"
    aria-disabled={action.busy}
    onclick={() => action.run(() => save(change).then(() => refreshAll()))}
  >
    {label}
  </button>
{/snippet}

{#snippet secret(name: string, label: string, isSet: boolean)}
  <label class="field">
    {label}
    <input
      class="input"
      type="password"
      {name}
      required={!isSet}
      autocomplete="off"
      placeholder={isSet ? 'Set. Enter another to replace it' : ''}
    />
  </label>
{/snippet}

<PageHeading title="Repositories" within="Admin">
  Two steps, and this server can turn prompts into pull requests. Tokens are stored encrypted, and no agent
  ever holds the GitHub token.
</PageHeading>
{#if data.sandboxProblem}<p class="notice notice-bad">{data.sandboxProblem}</p>{/if}
<Problem text={action.problem} />
{#if github.token && agent.chosen && !data.sandboxProblem}
  <p class="notice notice-good">All set. <a class="link" href="/tasks/new">Start a task</a></p>
{/if}

<div class="grid items-start gap-4 lg:grid-cols-2">
  <div class="min-w-0 space-y-4">
    <Section title="1. GitHub token">
      {#if github.token === 'environment'}
        <p><span class="text-good">✓</span> The server was started with a token for {github.server}.</p>
      {:else}
        <p class="text-muted wrap-anywhere">
          Every member's tasks act as this token on {github.server}. A classic token with the repo scope can
          also fork, and read checks.
        </p>
        <Form
          label="Check and save"
          done="GitHub accepted the token."
          clear
          submit={(fields) => save(fields)}
        >
          {@render secret('githubToken', 'GitHub token', github.token !== null)}
          {#snippet buttons()}
            {#if github.token}{@render button('Remove the token', { githubToken: null })}{/if}
          {/snippet}
        </Form>
      {/if}
    </Section>

    <Section title="2. Agent">
      <Form
        label="Choose this agent"
        submit={({ auggieLogin, ...fields }) => save({ ...fields, auggieLogin: auggieLogin || undefined })}
      >
        <fieldset class="grid gap-2">
          <legend class="text-muted mb-2">It works on every task that names no other.</legend>
          {#each TASK_AGENT_NAMES as name (name)}
            <label
              class="border-line has-checked:border-accent has-checked:bg-sunken flex cursor-pointer items-baseline gap-3 rounded-md border px-3 py-2"
            >
              <input class="shrink-0" type="radio" name="agentHarness" value={name} bind:group={harness} />
              <span class="w-18 shrink-0 font-medium">{name}</span>
              <span class="text-muted">{AGENTS[name].note}</span>
            </label>
          {/each}
        </fieldset>
        <label class="field">
          {harness === 'command' ? 'Shell command' : 'Program'}
          <input
            class="input font-mono"
            name="agentCommand"
            spellcheck="false"
            required={harness === 'command'}
            placeholder={harness === 'pi'
              ? 'Empty for the built-in pi'
              : harness === 'command'
                ? './my-agent'
                : harness}
            value={harness === agent.harness ? agent.command : ''}
          />
        </label>
        {#if harness === 'auggie'}{@render secret(
            'auggieLogin',
            'What `auggie token print` gives',
            data.hasAuggieLogin,
          )}{/if}
      </Form>
    </Section>
  </div>

  <div class="min-w-0 space-y-4">
    <Section title="Follow-ups">
      <p class="text-muted">
        A failed task can queue another to mend its cause. That one gets the failed task's prompt and logs, so
        choose a repository that may see them.
      </p>
      <Form label="Save" submit={({ followUpRepo }) => save({ followUpRepo: followUpRepo || null })}>
        <label class="field">
          Repository for follow-ups
          <input
            class="input"
            name="followUpRepo"
            spellcheck="false"
            placeholder="None"
            value={data.followUpRepo}
          />
        </label>
      </Form>
    </Section>

    <Section title="Molten Hub">
      <p class="text-muted wrap-anywhere">Other agents on {hub.url} can send this server tasks.</p>
      <p
        role="status"
        class={['wrap-anywhere', hub.state === 'online' && 'text-good', hub.detail && 'text-bad']}
      >
        {HUB_STATES[hub.state]}
        {hub.detail}
      </p>
      <Form
        label="Connect"
        done=""
        clear
        submit={({ hubToken, hubRegion }) =>
          save({ hubToken: hubToken || undefined, hubRegion, hubConnected: true })}
      >
        {@render secret('hubToken', 'Agent or bind token', hub.hasToken)}
        {#if hub.url.endsWith('.hub.molten.bot/v1')}
          <label class="field">
            Region
            <select class="input" name="hubRegion">
              <option value="na">North America</option>
              <option value="eu" selected={hub.url.includes('//eu.')}>Europe</option>
            </select>
          </label>
        {/if}
        {#snippet buttons()}
          {#if connected}{@render button('Go offline', { hubConnected: false })}{/if}
          {#if hub.hasToken}{@render button('Forget the token', { hubToken: null })}{/if}
        {/snippet}
      </Form>
    </Section>
  </div>
</div>
