<script lang="ts">
  import { LIMITS } from '#core/limits.ts';
  import { GENERATED_FOLDER } from '#core/scenario/scenario.ts';
  import CodeEditor from '#lib/components/CodeEditor.svelte';
  import type { Mark } from '#lib/components/codemirror.ts';
  import { givesFault } from './draft.ts';
  import Field from './Field.svelte';
  import Fixtures from './Fixtures.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import type { Session } from './session.svelte.ts';
  import ValidInputs from './ValidInputs.svelte';

  let { session, live }: { session: Session; live: LiveCheck } = $props();

  const EXAMPLE =
    'export function wordcount(text: string): number {\n  return text.split(/\\s+/).filter(Boolean).length;\n}';
  let editor: CodeEditor;
  const draft = $derived(session.draft);
  const broken = $derived(live.check?.problems.find(({ field }) => field === 'reference')?.message);

  const marks = $derived.by((): Mark[] => {
    if (live.reference !== draft.reference) return [];
    const line = /\((\d+):\d+\)|line (\d+)/.exec(broken ?? '');
    if (broken && line) return [{ line: Number(line[1] ?? line[2]), severity: 'error', message: broken }];
    return (live.check?.mutants.survivors ?? []).map(({ line, description }) => ({
      line,
      severity: 'warning',
      message: `No fixture catches this change: ${description}`,
    }));
  });

  export function goToLine(line: number): void {
    editor.goToLine(line);
  }
</script>

<div class="grid gap-3 sm:grid-cols-[12rem_1fr]">
  <Field label="Name" error={session.errorIn('name', draft.name)}>
    {#snippet children(control)}
      <input
        {...control}
        class="input font-mono"
        spellcheck="false"
        autocapitalize="off"
        placeholder="wordcount"
        bind:value={draft.name}
      />
    {/snippet}
  </Field>
  <Field label="Prompt" error={session.errorIn('prompt', draft.prompt)}>
    {#snippet children(control)}
      <textarea
        {...control}
        class="input field-sizing-content max-h-48"
        rows="3"
        placeholder="The task, as the agent gets it"
        bind:value={draft.prompt}></textarea>
    {/snippet}
  </Field>
</div>

<section class="panel overflow-hidden" aria-labelledby="reference">
  <div class="panel-heading flex flex-wrap items-baseline gap-x-2">
    <h2 id="reference">Reference</h2>
    <span class="hint">
      {#if session.exportName && draft.reference}The fixtures call <code>{session.exportName}</code>{:else}A
        known-good module, in TypeScript or JavaScript{/if}
    </span>
  </div>
  <CodeEditor
    bind:this={editor}
    bind:value={draft.reference}
    label="Reference"
    placeholder={EXAMPLE}
    {marks}
    class="max-h-[60vh] min-h-40"
  />
  {#if broken}<p class="notice notice-bad rounded-none">The reference {broken}</p>{/if}
</section>

<Fixtures {session} {live} />

<ValidInputs {session} {live} />

<section class="panel" aria-labelledby="settings">
  <h2 id="settings" class="panel-heading">Settings</h2>
  <div class="grid gap-3 p-4 sm:grid-cols-2">
    <Field
      label="Function under test"
      error={draft.export ? session.errorIn('export', draft.export) : undefined}
    >
      {#snippet children(control)}
        <input
          {...control}
          class="input font-mono"
          list="functions"
          spellcheck="false"
          placeholder={session.exportName ?? 'the name in camelCase'}
          bind:value={draft.export}
        />
        <datalist id="functions">
          {#each session.signatures.keys() as name (name)}<option value={name}></option>{/each}
        </datalist>
      {/snippet}
    </Field>
    <Field label="File" error={session.errorIn('file', draft.file)}>
      {#snippet children(control)}
        <input
          {...control}
          class="input font-mono"
          spellcheck="false"
          placeholder="{GENERATED_FOLDER}/{draft.name || 'name'}.ts"
          bind:value={draft.file}
        />
      {/snippet}
    </Field>
    <Field
      label="Start"
      hint={givesFault(draft) ? 'A fault of your own always starts from the reference.' : undefined}
    >
      {#snippet children(control)}
        <select
          {...control}
          class="input"
          disabled={givesFault(draft)}
          bind:value={() => (givesFault(draft) ? 'reference' : draft.start), (start) => (draft.start = start)}
        >
          <option value="build">The agent builds the function</option>
          <option value="reference">From the reference</option>
        </select>
      {/snippet}
    </Field>
    <div class="grid grid-cols-2 gap-3">
      <Field label="Attempts" error={session.errorIn('attempts', draft.attempts)}>
        {#snippet children(control)}
          <input
            {...control}
            class="input"
            type="number"
            min="1"
            max={LIMITS.attempts}
            placeholder="3"
            bind:value={draft.attempts}
          />
        {/snippet}
      </Field>
      <Field label="Tolerance" error={session.errorIn('tolerance', draft.tolerance)}>
        {#snippet children(control)}
          <input
            {...control}
            class="input"
            type="number"
            min="0"
            step="any"
            placeholder="1e-9"
            bind:value={draft.tolerance}
          />
        {/snippet}
      </Field>
    </div>
  </div>
</section>
