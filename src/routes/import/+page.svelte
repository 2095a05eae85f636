<script lang="ts">
  import type { Preview } from '#import/preview.ts';
  import type { Upload, UploadResult } from '#import/upload.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call, explain } from '#lib/page/api.ts';
  import { textOf } from '#lib/page/files.ts';
  import { focusIn } from '#lib/page/keyboard.ts';
  import ImportResult from '#lib/suite/ImportResult.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const KINDS: Record<Upload['kind'], { label: string; hint: string; accept: string }> = {
    scenario: {
      label: 'Scenario files',
      hint: 'YAML or JSON, one scenario a file',
      accept: '.yaml,.yml,.json',
    },
    humanevalpack: {
      label: 'HumanEvalPack',
      hint: 'The JavaScript JSONL, one scenario a task',
      accept: '.jsonl,.json',
    },
    exercism: { label: 'Exercism', hint: 'canonical-data.json, one scenario a property', accept: '.json' },
    fixtures: {
      label: 'Fixtures',
      hint: 'CSV, TSV, JSON or JSON Lines, added to a scenario',
      accept: '.csv,.tsv,.txt,.json,.jsonl,.ndjson',
    },
  };

  let kind = $state<Upload['kind']>('scenario');
  const action = new Action();
  let result = $state.raw<UploadResult | null>(null);
  let submitted: FormData;
  let outcome: HTMLElement;
  /** These kinds turn rows into calls, which are shown before they are saved. */
  const previewed = $derived(kind === 'fixtures' || kind === 'exercism');
  const failing = $derived(result?.previews?.some(({ rows }) => rows.some(({ passes }) => passes === false)));

  async function optionsOf(form: FormData): Promise<object> {
    if (kind === 'fixtures') return { into: form.get('into') };
    const optional = async (name: string): Promise<string | undefined> => {
      const file = form.get(name) as File | null;
      return file?.name ? textOf(file) : undefined;
    };
    return {
      replace: form.has('replace'),
      solution: await optional('solution'),
      description: await optional('description'),
      export: form.get('export') || undefined,
    };
  }

  async function send(form: FormData, preview: boolean): Promise<void> {
    const all: UploadResult = { saved: [], skipped: [], notes: [] };
    const previews: Preview[] = [];
    for (const file of form.getAll('files') as File[]) {
      try {
        const body = {
          kind,
          preview,
          fileName: file.name,
          text: await textOf(file),
          ...(await optionsOf(form)),
        };
        const reply = await call<UploadResult>('POST', '/api/import', body);
        all.saved.push(...reply.saved);
        all.skipped = [...all.skipped, ...reply.skipped];
        all.notes.push(...reply.notes);
        previews.push(...(reply.previews ?? []));
      } catch (error) {
        all.skipped.push({ task: file.name, reason: explain(error) });
      }
    }
    result = previews.length > 0 ? { ...all, previews } : all;
    await focusIn(outcome, 'h2');
  }

  function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    void action.run(() => {
      [result, submitted] = [null, form];
      return send(form, previewed);
    });
  }

  /** A preview is of the files and choices that were submitted. */
  function onchange(): void {
    if (result?.previews) result = null;
  }
</script>

<PageHeading title="Import">
  To start from a function in your own code, run <code class="mono">
    molt new src/price.ts --export total
  </code>
  and upload the file that it writes. <a class="link" href="/docs/scenarios#importing">About importing</a>
</PageHeading>

<form class="panel space-y-4 p-4" {onsubmit} {onchange}>
  <fieldset class="grid gap-2 sm:grid-cols-2 lg:grid-cols-4">
    <legend class="heading">What do you have?</legend>
    {#each Object.entries(KINDS) as [value, { label, hint }] (value)}
      <label
        class="border-line has-checked:border-accent flex cursor-pointer gap-2 rounded-md border p-3 text-sm"
      >
        <input type="radio" name="kind" {value} bind:group={kind} class="mt-0.5 shrink-0" />
        <span><span class="block font-medium">{label}</span><span class="hint">{hint}</span></span>
      </label>
    {/each}
  </fieldset>
  <div class="grid gap-4 sm:grid-cols-2">
    <label class="field">
      Files
      <input class="input" type="file" name="files" accept={KINDS[kind].accept} multiple required />
    </label>
    {#if kind === 'fixtures'}
      <label class="field">
        Add them to
        <select class="input" name="into" required>
          <option value="">Choose a scenario</option>
          {#each data.scenarios as { name } (name)}<option>{name}</option>{/each}
        </select>
        <span class="hint">This saves a new version, and the earlier ones stay.</span>
      </label>
    {:else if kind === 'exercism'}
      <label class="field">
        Solution
        <input class="input" type="file" name="solution" accept=".js,.mjs,.ts,.mts" />
        <span class="hint">Optional. It becomes the reference, which the baseline agent needs.</span>
      </label>
      <label class="field">
        Its function
        <input class="input" name="export" spellcheck="false" />
        <span class="hint">Only where it is not named after the property.</span>
      </label>
      <label class="field">
        Instructions
        <input class="input" type="file" name="description" accept=".md,.txt" />
        <span class="hint">Optional. They go into the prompt.</span>
      </label>
    {/if}
  </div>
  {#if kind !== 'fixtures'}
    <label class="flex items-center gap-2 text-sm">
      <input type="checkbox" name="replace" class="shrink-0" /> Where a name is taken, import it as a new version
    </label>
  {/if}
  <button class="button button-primary" disabled={!action.ready} aria-disabled={action.busy}>
    {action.ready && action.busy ? 'Reading…' : previewed ? 'Preview' : 'Import'}
  </button>
</form>

<div bind:this={outcome} class="space-y-4">
  {#if result}
    <ImportResult {result}>
      {#if result.previews}
        <button
          class={['button', failing ? 'button-danger' : 'button-primary']}
          aria-disabled={action.busy}
          onclick={() => action.run(() => send(submitted, false))}
        >
          {failing ? 'Import anyway' : 'Import'}
        </button>
        {#if failing}
          <p class="notice notice-bad w-full whitespace-normal">
            A scenario cannot run while its reference fails a fixture. Correct the file and preview it again,
            or import it and correct the scenario in the editor.
          </p>
        {/if}
      {/if}
    </ImportResult>
  {/if}
</div>
