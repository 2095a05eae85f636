<script lang="ts">
  import type { Snippet } from 'svelte';
  import { CAPABILITIES, CAPABILITY_IDS } from '#core/code/capabilities.ts';
  import type { StepFailure } from '#core/receipt/code-record.ts';
  import CodeEditor from '#lib/components/CodeEditor.svelte';
  import type { DraftStep } from './draft.ts';
  import Hint from './Hint.svelte';

  interface Props {
    step: DraftStep;
    number: number;
    /** How this very code last failed. */
    failure?: StepFailure;
    /** The buttons that move or remove it. */
    children: Snippet;
  }
  let { step = $bindable(), number, failure, children }: Props = $props();

  let showInput = $state(step.input !== '');
</script>

<li class="panel space-y-2 p-3">
  <div class="flex items-center gap-2">
    <span class="text-sm font-semibold whitespace-nowrap">Step {number}</span>
    <input
      class="input"
      aria-label="Name of step {number}"
      placeholder="Name"
      maxlength="200"
      bind:value={step.name}
    />
    {@render children()}
  </div>
  <CodeEditor
    bind:value={step.body}
    language="typescript"
    label="Code of step {number}"
    placeholder="return input;"
    class="max-h-[60vh] min-h-20"
    marks={failure?.line ? [{ line: failure.line, severity: 'error', message: failure.error }] : []}
  />
  <fieldset class="flex flex-wrap gap-x-3 gap-y-1.5">
    <legend class="sr-only">Capabilities of step {number}</legend>
    <span class="hint" aria-hidden="true">May use</span>
    {#each CAPABILITY_IDS as id (id)}
      <label class="flex items-center gap-1 text-xs" title={CAPABILITIES[id].summary}>
        <input type="checkbox" value={id} bind:group={step.capabilities} />{id}
      </label>
    {/each}
  </fieldset>
  {#each step.capabilities as id (id)}<Hint text={CAPABILITIES[id].llmHint} />{/each}
  <details bind:open={showInput}>
    <summary class="hint py-1">
      Input: {step.input.trim() ? 'its own' : number > 1 ? `the output of step ${number - 1}` : 'none'}
    </summary>
    <textarea
      class="input mono mt-1"
      rows="2"
      aria-label="Input of step {number}"
      placeholder="Any JSON"
      bind:value={step.input}></textarea>
  </details>
</li>
