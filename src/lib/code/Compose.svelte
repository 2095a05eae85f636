<script lang="ts">
  import { afterNavigate, goto } from '$app/navigation';
  import { onMount, untrack } from 'svelte';
  import { CHECK_HINT } from '#core/code/capabilities.ts';
  import type { StepFailure } from '#core/receipt/code-record.ts';
  import type { CodeReceipt } from '#core/code/result.ts';
  import { LIMITS } from '#core/limits.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { focusIn, shortcuts } from '#lib/page/keyboard.ts';
  import { Composer, type Kept } from './composer.svelte.ts';
  import { draftStep } from './draft.ts';
  import Hint from './Hint.svelte';
  import { PATTERNS } from './patterns.ts';
  import RunDiff from './RunDiff.svelte';
  import RunSteps from './RunSteps.svelte';
  import StepEditor from './StepEditor.svelte';

  /** `from` is the run to fork, and `user` the id of whoever is signed in. */
  let { from, user }: { from: CodeReceipt | null; user: string | null } = $props();

  const MOVES = [
    { by: -1, way: 'up', arrow: '↑' },
    { by: 1, way: 'down', arrow: '↓' },
  ] as const;

  const composer = new Composer();
  const { draft, receipt, parent } = $derived(composer);
  const action = new Action();
  const generating = new Action();
  let prompt = $state('');
  let list: HTMLElement;
  let form: HTMLFormElement;
  let result: HTMLElement;

  const focusStep = (index: number, control = 'input'): Promise<void> =>
    focusIn(list, `li:nth-of-type(${index + 1}) ${control}`);

  // A reload, or a look at a receipt, must not lose what was typed.
  const storageKey = `molt-compose:${untrack(() => user)}`;
  onMount(() => {
    const kept = sessionStorage.getItem(storageKey);
    if (kept) composer.kept = JSON.parse(kept) as Kept;
  });
  $effect(() => sessionStorage.setItem(storageKey, JSON.stringify(composer.kept)));

  // Once the fork is the draft, the address must not fork again on a reload or on the way back.
  afterNavigate(() => {
    if (!from) return;
    composer.fork(from);
    void goto('/compose', { replace: true, reset: false });
  });

  async function perform(work: () => Promise<void>): Promise<void> {
    await action.run(work);
    const { top } = result.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) result.scrollIntoView();
  }

  function failureOf(index: number): StepFailure | undefined {
    const unchanged = receipt?.steps[index]?.body === draft.steps[index]?.body;
    return unchanged && receipt?.failure?.step === index ? receipt.failure : undefined;
  }

  function move(index: number, by: -1 | 1): void {
    if (!draft.steps[index + by]) return;
    composer.move(index, by);
    void focusStep(index + by, `[data-move="${by}"]`);
  }

  function remove(index: number): void {
    draft.steps.splice(index, 1);
    void focusStep(Math.min(index, draft.steps.length - 1));
  }

  function add(): void {
    void focusStep(draft.steps.push(draftStep({})) - 1);
  }
</script>

<svelte:window onkeydown={shortcuts({ Enter: () => form.requestSubmit() })} />

<section aria-label="Examples" class="grid grid-cols-2 gap-2 lg:grid-cols-5">
  {#each PATTERNS as pattern (pattern.name)}
    <button
      class="panel hover:bg-sunken flex cursor-pointer flex-col px-3 py-2 text-left"
      aria-disabled={action.busy}
      onclick={() => perform(() => composer.show(pattern))}
    >
      <span class="text-sm font-semibold">{pattern.name}</span>
      <span class="hint">{pattern.summary}</span>
    </button>
  {/each}
</section>

<div class="grid items-start gap-6 lg:grid-cols-[6fr_5fr]">
  <section class="min-w-0 space-y-3">
    <h2 class="text-base font-semibold">Steps</h2>
    {#if composer.setAside.length > 0}
      <ul class="flex flex-wrap gap-x-4 gap-y-1 text-sm" aria-label="Drafts set aside">
        {#each composer.setAside as work (work.name)}
          <li class="flex min-w-0 items-center gap-2">
            <button class="link truncate" onclick={() => composer.restore(work)}>Back to {work.name}</button>
            <ActionButton
              label="Discard"
              subject={work.name}
              warning="This draft is lost. Its runs keep their receipts."
              work={async () => composer.discard(work)}
            />
          </li>
        {/each}
      </ul>
    {/if}
    <ol class="space-y-3" bind:this={list}>
      {#each draft.steps as step, index (step.key)}
        <StepEditor bind:step={() => step, () => {}} number={index + 1} failure={failureOf(index)}>
          {#each MOVES as { by, way, arrow } (by)}
            <button
              class="button button-small"
              data-move={by}
              aria-label="Move step {index + 1} {way}"
              aria-disabled={!draft.steps[index + by]}
              onclick={() => move(index, by)}
            >
              {arrow}
            </button>
          {/each}
          <button
            class="button button-small button-danger"
            aria-label="Remove step {index + 1}"
            disabled={draft.steps.length === 1}
            onclick={() => remove(index)}
          >
            ✕
          </button>
        </StepEditor>
      {/each}
    </ol>
    <form
      bind:this={form}
      class="flex flex-wrap items-end gap-3"
      onsubmit={(event) => (event.preventDefault(), perform(() => composer.run()))}
    >
      <button
        type="button"
        class="button mr-auto"
        disabled={draft.steps.length >= LIMITS.steps}
        onclick={add}
      >
        Add a step
      </button>
      <label class="field w-20">
        Repeat <input
          class="input"
          type="number"
          required
          min="1"
          max={LIMITS.repetitions}
          bind:value={draft.repeat}
        />
      </label>
      <label class="field w-28">
        Limit, in ms <input
          class="input"
          type="number"
          required
          min="100"
          max="60000"
          bind:value={draft.timeoutMs}
        />
      </label>
      <button class="button button-primary" aria-disabled={action.busy} title="Ctrl+Enter">Run</button>
    </form>
    <Hint text={CHECK_HINT} />
    <details>
      <summary class="py-1 text-sm">Have the model write a step</summary>
      <form
        class="mt-2 flex gap-2"
        onsubmit={(event) => (event.preventDefault(), generating.run(() => composer.generate(prompt)))}
      >
        <input
          class="input"
          aria-label="What the step should do"
          placeholder="What it should do with the last output"
          required
          bind:value={prompt}
        />
        <button class="button" aria-disabled={generating.busy}>Write it</button>
      </form>
      <Problem text={generating.problem} class="mt-2" />
    </details>
  </section>

  <section
    class="min-w-0 scroll-mt-4 space-y-3"
    aria-label="Result"
    aria-busy={action.busy}
    bind:this={result}
  >
    <div class="flex flex-wrap items-center gap-3">
      <h2 class="text-base font-semibold">Result</h2>
      {#if receipt}
        <VerdictBadge verdict={receipt.verdict} />
        <a class="link ml-auto text-sm" href="/results/{receipt.id}">Open the receipt</a>
        {#if receipt.parentId}<a class="link text-sm" href="/results/{receipt.parentId}">Parent run</a>{/if}
      {/if}
    </div>
    <Problem text={action.problem} />
    <div class={['space-y-3', action.busy && action.ready && 'opacity-60']}>
      <p class={receipt ? 'text-sm wrap-anywhere' : 'panel empty'} role="status">
        {receipt?.message ??
          "Run the steps, or pick an example, to see each step's input, output, logs and time."}
      </p>
      {#if receipt}
        <RunSteps {receipt} showCode={false} />
        {#if parent}
          <h2 class="pt-2 text-base font-semibold">
            Changes since the parent run, which was <VerdictBadge verdict={parent.verdict} />
          </h2>
          <RunDiff before={parent} after={receipt} />
        {/if}
      {/if}
    </div>
  </section>
</div>
