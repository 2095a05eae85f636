<script lang="ts">
  import { untrack } from 'svelte';
  import { HARNESSES, type Harness } from '#core/agent/agent.ts';
  import { LIMITS } from '#core/limits.ts';
  import ConnectModel from '#lib/components/ConnectModel.svelte';
  import Fold from '#lib/components/Fold.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { startAndWatch } from '#lib/page/api.ts';
  import { shortcuts } from '#lib/page/keyboard.ts';
  import { DEFAULT_MODE, RESPONSE_MODES } from '#tasks/response-modes.ts';
  import { HARNESS_NOTES } from './harnesses.ts';
  import { configOf } from './task-form.ts';

  /** `defaults` are the server's. */
  let { admin, defaults }: { admin: boolean; defaults: { harness: Harness; model: string | null } } =
    $props();

  const action = new Action();
  let harness = $state(untrack(() => defaults.harness));
  let form: HTMLFormElement;

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void action.run(async () => startAndWatch('/api/tasks', await configOf(form)));
  }
</script>

<svelte:window onkeydown={shortcuts({ Enter: () => form.requestSubmit() })} />

{#snippet line(name: string, label: string, placeholder: string)}
  <label class="field">{label} <input class="input" {name} {placeholder} spellcheck="false" /></label>
{/snippet}

{#snippet globs(name: string, label: string, placeholder: string, hint: string)}
  <label class="field">
    {label}
    <textarea class="input font-mono" {name} {placeholder} rows="2" spellcheck="false"></textarea>
    <span class="hint">{hint}</span>
  </label>
{/snippet}

<form method="POST" {onsubmit} bind:this={form} class="min-w-0 space-y-4">
  <div class="panel space-y-4 p-4">
    <label class="field">
      Repositories
      <textarea
        class="input font-mono"
        name="repos"
        rows="2"
        required
        spellcheck="false"
        placeholder="owner/name"></textarea>
      <span class="hint">
        One a line: owner/name or a GitHub address{admin
          ? ', another https remote, or a path on the server'
          : ''}.
      </span>
    </label>
    <label class="field">
      Prompt
      <textarea
        class="input"
        name="prompt"
        rows="6"
        required
        placeholder="Fix the failing tests, and cover the bug with a new one."></textarea>
    </label>
    <div class="grid gap-4 sm:grid-cols-2">
      {@render line('baseBranch', 'Base branch', 'The default branch')}
      {@render line('verify', 'Verify with', "The repository's test script")}
      <label class="field">
        Agent
        <select class="input" name="agentHarness" bind:value={harness}>
          {#each HARNESSES as name (name)}<option>{name}</option>{/each}
        </select>
        <span class="hint">{HARNESS_NOTES[harness]}</span>
      </label>
      {#if harness === 'command'}
        {@render line(
          'agentCommand',
          'Shell command',
          defaults.harness === 'command' ? "The server's" : './my-agent',
        )}
      {:else if harness !== 'auggie'}
        <div class="space-y-1">
          {@render line('model', 'Model', defaults.model ?? 'provider/id')}
          {#if !defaults.model}<p class="hint">This server has no default. <ConnectModel /></p>{/if}
        </div>
      {/if}
    </div>
  </div>

  <div class="panel divide-line divide-y">
    <Fold title="Workspace" note="folder, setup, attempts, protected files, images">
      <div class="grid gap-4 px-4 pt-1 pb-4 sm:grid-cols-2">
        {@render line('targetSubdir', 'Folder to start in', '.')}
        {@render line('setup', 'Set up with', 'The install that the lockfile calls for')}
        <label class="field">
          Attempts to pass verification
          <input class="input" name="attempts" type="number" min="1" max={LIMITS.attempts} placeholder="3" />
        </label>
        <label class="field">
          Response mode
          <select class="input" name="responseMode">
            {#each RESPONSE_MODES as mode (mode)}<option selected={mode === DEFAULT_MODE}>
                {mode}
              </option>{/each}
          </select>
        </label>
        {@render globs('protect', 'Protect', 'migrations/**', 'Globs that may not change, one a line.')}
        {@render globs(
          'allow',
          'Allow',
          '.github/workflows/**',
          'CI workflows and what verification runs may change only if named here.',
        )}
        <label class="field sm:col-span-2">
          Images for the agent
          <input
            class="input"
            name="images"
            type="file"
            multiple
            accept="image/png,image/jpeg,image/gif,image/webp"
          />
        </label>
      </div>
    </Fold>
    <Fold title="Pull request" note="title, description, labels, reviewers">
      <div class="grid gap-4 px-4 pt-1 pb-4 sm:grid-cols-2">
        {@render line('prTitle', 'Title', 'The start of the prompt')}
        {@render line('commitMessage', 'Commit message', 'chore: the start of the prompt')}
        {@render line('labels', 'Labels', 'Separated by commas')}
        {@render line('reviewers', 'Reviewers', 'Separated by commas')}
        <label class="field sm:col-span-2">
          Description <textarea class="input" name="prBody" rows="3"></textarea>
        </label>
      </div>
    </Fold>
  </div>

  <Problem text={action.problem} />
  <button
    class="button button-primary"
    disabled={!action.ready}
    aria-disabled={action.busy}
    title="Ctrl+Enter"
  >
    Start the task
  </button>
</form>
