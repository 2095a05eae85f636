<script lang="ts">
  import { untrack } from 'svelte';
  import type { ContenderChoice } from '#core/api/contenders.ts';
  import type { AgentName } from '#core/agent/registry.ts';
  import { LIMITS } from '#core/limits.ts';
  import { plural } from '#core/text/describe.ts';
  import ContenderPicker from '#lib/components/ContenderPicker.svelte';
  import Fold from '#lib/components/Fold.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { startAndWatch } from '#lib/page/api.ts';
  import { shortcuts } from '#lib/page/keyboard.ts';
  import type { TaskConfig } from '#tasks/config.ts';
  import { contenderIn } from '#tasks/contender.ts';
  import { DEFAULT_MODE, RESPONSE_MODES } from '#tasks/response-modes.ts';
  import { configOf, fieldText } from './task-form.ts';

  interface Props {
    admin: boolean;
    serversAgent: AgentName;
    /** An ended task to start from. */
    from: TaskConfig | null;
  }
  let { admin, serversAgent, from }: Props = $props();

  const action = new Action();
  let contender = $state<ContenderChoice>(untrack(() => (from ? contenderIn(from) : {})));
  /** Undefined leaves a field alone, with whatever was typed before the page's script had loaded. */
  const given = (name: keyof TaskConfig): string | undefined => fieldText(from, name) || undefined;
  let keepsImages = $state(true);
  let form: HTMLFormElement;

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    const kept = {
      ...contender,
      images: keepsImages ? from?.images : [],
      requiresNonDefaultBranch: from?.requiresNonDefaultBranch,
    };
    void action.run(async () => startAndWatch('/api/tasks', await configOf(form, kept)));
  }
</script>

<svelte:window onkeydown={shortcuts({ Enter: () => form.requestSubmit() })} />

{#snippet line(name: keyof TaskConfig, label: string, placeholder: string, hint = '')}
  <label class="field content-start">
    {label}
    {#if given(name)?.includes('\n')}
      <textarea class="input" {name} {placeholder} value={given(name)} rows="3" spellcheck="false"></textarea>
    {:else}
      <input class="input" {name} {placeholder} value={given(name)} spellcheck="false" />
    {/if}
    {#if hint}<span class="hint">{hint}</span>{/if}
  </label>
{/snippet}

{#snippet globs(name: keyof TaskConfig, label: string, placeholder: string, hint: string)}
  <label class="field">
    {label}
    <textarea class="input font-mono" {name} {placeholder} value={given(name)} rows="2" spellcheck="false"
    ></textarea>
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
        value={given('repos')}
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
        value={given('prompt')}
        rows="6"
        required
        placeholder="Fix the failing tests, and cover the bug with a new one."></textarea>
    </label>
    <div class="grid gap-4 sm:grid-cols-2">
      {@render line(
        'baseBranch',
        'Base branch',
        'The default branch',
        'The task pushes straight to this branch, unless it is the default, main, master or protected. For those it makes a new one.',
      )}
      {@render line(
        'verify',
        'Verify with',
        "The repository's test script",
        'A shell command, or false to publish the change unverified.',
      )}
      <div class="sm:col-span-2"><ContenderPicker bind:contender taskAgent={serversAgent} /></div>
    </div>
  </div>

  <div class="panel divide-line divide-y">
    <Fold title="Workspace" note="folder, setup, attempts, protected files, images">
      <div class="grid gap-4 px-4 pt-1 pb-4 sm:grid-cols-2">
        {@render line('targetSubdir', 'Folder to start in', '.')}
        {@render line(
          'setup',
          'Set up with',
          'The install that the lockfile calls for',
          'A shell command, or false for none.',
        )}
        <label class="field">
          Attempts to pass verification
          <input
            class="input"
            name="attempts"
            value={given('attempts')}
            type="number"
            min="1"
            max={LIMITS.attempts}
            placeholder="3"
          />
        </label>
        <label class="field">
          Response mode
          <select class="input" name="responseMode">
            {#each RESPONSE_MODES as mode (mode)}<option
                selected={mode === (from?.responseMode ?? DEFAULT_MODE)}
              >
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
        {#if from?.images.length}
          <label class="flex items-center gap-2 text-sm sm:col-span-2">
            <input type="checkbox" bind:checked={keepsImages} />
            Keep the earlier task's {plural(from.images.length, 'image')}
          </label>
        {/if}
      </div>
    </Fold>
    <Fold title="Pull request" note="title, description, labels, reviewers">
      <div class="grid gap-4 px-4 pt-1 pb-4 sm:grid-cols-2">
        {@render line('prTitle', 'Title', 'The start of the prompt')}
        {@render line('commitMessage', 'Commit message', 'chore: the start of the prompt')}
        {@render line('labels', 'Labels', 'Separated by commas')}
        {@render line('reviewers', 'Reviewers', 'Separated by commas')}
        <label class="field sm:col-span-2">
          Description <textarea class="input" name="prBody" value={given('prBody')} rows="3"></textarea>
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
