<script lang="ts">
  import { HARNESSES } from '#core/agent.ts';
  import { LIMITS } from '#core/limits.ts';
  import Fold from '#lib/components/Fold.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { startAndWatch } from '#lib/page/api.ts';
  import { HARNESS_NOTES } from '#lib/repo/harnesses.ts';
  import { configOf } from '#lib/repo/task-form.ts';
  import { DEFAULT_MODE, RESPONSE_MODES } from '#repo/response-modes.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const action = new Action();
  const admin = $derived(data.caller?.role === 'admin');
  let harness = $derived(data.harness);

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = event.currentTarget;
    void action.run(async () => startAndWatch('/api/tasks', await configOf(form)));
  }
</script>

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

<PageHeading title="New task">
  An agent changes your repository in a sandbox. Molt verifies the change, and only then opens a pull request.
  <a class="link" href="/docs/repository-tasks">How it works</a>
</PageHeading>

{#if data.sandboxProblem}<p class="notice notice-bad">{data.sandboxProblem}</p>{/if}
{#if !data.hasToken}
  <p class="notice">
    {#if admin}
      <a class="link" href="/admin/repositories">Add a GitHub token</a> to open pull requests.
    {:else}
      Molt has no GitHub token yet. Ask an admin to add one.
    {/if}
  </p>
{/if}

<form method="POST" {onsubmit} class="max-w-3xl space-y-4">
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
          data.harness === 'command' ? "The server's" : './my-agent',
        )}
      {:else if harness !== 'auggie'}
        {@render line('model', 'Model', "The server's default, or provider/id")}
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
  <button class="button button-primary" disabled={!action.ready} aria-disabled={action.busy}>
    Start the task
  </button>
</form>
