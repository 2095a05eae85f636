<script lang="ts">
  import { describeProblem } from '#core/errors.ts';
  import CodeEditor from '#lib/components/CodeEditor.svelte';
  import type { Session } from './session.svelte.ts';

  let { session }: { session: Session } = $props();

  const PAUSE_MS = 300;
  let editor = $state<CodeEditor>();
  /** The author's text, with its comments and layout, for as long as the form agrees with it. */
  let typed = $state.raw<{ text: string; fingerprint: string }>();
  const text = $derived(typed?.fingerprint === session.fingerprint ? typed.text : session.yaml);
  const marks = $derived(
    session.yamlProblems.map(({ line = 1, field, message }) => ({
      line,
      severity: 'error' as const,
      message: describeProblem({ field, message }),
    })),
  );

  $effect(() => {
    const pending = session.draft.yaml;
    if (pending === null) return;
    const timer = setTimeout(() => {
      session.applyYaml();
      typed = { text: pending, fingerprint: session.fingerprint };
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  });
</script>

{#if session.unreadable.length > 0}
  <p class="notice">
    Some fixture cells cannot be read yet, so they have no YAML. Correct them in the form first.
  </p>
{:else}
  <div class="panel overflow-hidden">
    <CodeEditor
      bind:this={editor}
      bind:value={() => text, (yaml) => (session.draft.yaml = yaml)}
      label="Scenario as YAML"
      language="yaml"
      {marks}
      class="max-h-[70vh] min-h-80"
    />
  </div>
  {#if marks.length > 0}
    <ul class="notice notice-bad" aria-label="Problems in the YAML">
      {#each marks as { line, message }, index (index)}
        <li>
          <button class="cursor-pointer underline" onclick={() => editor?.goToLine(line)}>
            Line {line}
          </button>: {message}
        </li>
      {/each}
    </ul>
  {:else}
    <p class="hint">
      The form follows as you type. A saved version keeps the values, not the comments or layout. A hidden
      fixture stays hidden until it says <code>hidden: false</code>.
    </p>
  {/if}
{/if}
