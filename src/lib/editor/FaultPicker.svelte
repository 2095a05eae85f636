<script lang="ts">
  import { FAULT_KINDS } from '#core/scenario/faults.ts';
  import CodeEditor from '#lib/components/CodeEditor.svelte';
  import Diff from '#lib/components/Diff.svelte';
  import { givesFault, type Draft } from './draft.ts';
  import Field from './Field.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import type { Session } from './session.svelte.ts';

  let { session, live }: { session: Session; live: LiveCheck } = $props();

  const HINTS: Record<Draft['fault'], string> = {
    any: 'Any edit that a visible fixture catches',
    ...FAULT_KINDS,
    replace: 'One replacement in the reference',
    source: 'A whole module with the fault in it',
  };
  const draft = $derived(session.draft);
  const fault = $derived(live.check?.fault);

  function choose(kind: Draft['fault']): void {
    if (kind === 'source' && draft.source === '') draft.source = fault?.source ?? draft.reference;
    draft.fault = kind;
  }
</script>

<section class="panel overflow-hidden" aria-label="Fault">
  <div class="space-y-3 p-4" inert={draft.yaml !== null}>
    <Field label="Fault" hint={HINTS[draft.fault]}>
      {#snippet children(control)}
        <select {...control} class="input" bind:value={() => draft.fault, choose}>
          <option>any</option>
          <optgroup label="Injected by the referee">
            {#each Object.keys(FAULT_KINDS) as kind (kind)}<option>{kind}</option>{/each}
          </optgroup>
          <optgroup label="Your own">
            <option value="replace">find and replace</option>
            <option value="source">a faulty module</option>
          </optgroup>
        </select>
      {/snippet}
    </Field>
    {#if draft.fault === 'replace'}
      {#each [['find', 'Find'], ['replace', 'Replace with']] as const as [field, label] (field)}
        <Field {label} error={session.errorIn(`fault.${field}`, draft[field])}>
          {#snippet children(control)}
            <textarea
              {...control}
              rows="1"
              class="input field-sizing-content font-mono"
              spellcheck="false"
              bind:value={draft[field]}></textarea>
          {/snippet}
        </Field>
      {/each}
    {:else if draft.fault === 'source'}
      <div class="border-edge overflow-hidden rounded-md border">
        <CodeEditor bind:value={draft.source} label="Faulty module" class="max-h-72 min-h-24" />
      </div>
    {/if}
  </div>
  {#if fault}
    <div class="border-line border-t" role="group" aria-label="The fault that would be injected">
      <Diff before={live.reference} after={fault.source} context={1} />
      <p class="hint px-4 pb-3 wrap-anywhere">
        {#if fault.requested}No {fault.requested} edit is caught by a visible fixture, so a run would use {fault.kind}.{/if}
        {givesFault(draft)
          ? 'Every run gets this fault.'
          : 'A run from the reference with seed 1 gets this fault.'}
      </p>
    </div>
  {/if}
</section>
