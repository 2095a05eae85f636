<script lang="ts">
  import { clip, plural } from '#core/text/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import { LIMITS } from '#core/limits.ts';
  import { readFixtures } from '#import/fixtures.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import FileButton from './FileButton.svelte';
  import { entryOf, isUnreadable, rowOf, type Row } from './rows.ts';
  import type { Session } from './session.svelte.ts';

  let { session, onadd }: { session: Session; onadd(first: Row | undefined): void } = $props();

  const PREVIEWED = 6;
  let open = $state(false);
  let text = $state('');

  let reading = $derived.by((): { rows: Row[]; notes: string[]; problem?: string } => {
    if (!open || text.trim() === '') return { rows: [], notes: [] };
    const fixtures = session.rows.filter((row) => !isUnreadable(row)).map(entryOf);
    try {
      const { entries, notes } = readFixtures(text, {
        reference: session.draft.reference,
        export: session.exportName,
        fixtures,
      });
      return { rows: entries.map(({ entry }) => rowOf(entry)), notes };
    } catch (error) {
      return { rows: [], notes: [], problem: messageOf(error) };
    }
  });
  const fits = $derived(session.rows.length + reading.rows.length <= LIMITS.fixtures);

  export function show(pasted: string): void {
    [text, open] = [pasted, true];
  }

  function take(kept: Row[]): void {
    const { rows } = reading;
    session.draft.rows = [...kept, ...rows];
    open = false;
    onadd(rows[0]);
  }
</script>

<Dialog bind:open title="Add fixtures" wide>
  <label class="field">
    Cells from a spreadsheet, CSV, TSV, JSON or JSON Lines
    <textarea class="input h-36 font-mono text-[13px] whitespace-pre" spellcheck="false" bind:value={text}
    ></textarea>
  </label>
  <div class="flex flex-wrap items-center gap-3">
    <FileButton
      label="Choose a file"
      accept=".csv,.tsv,.txt,.json,.jsonl,.ndjson"
      onfile={(_, content) => (text = content)}
      onerror={(error) => (reading = { rows: [], notes: [], problem: messageOf(error) })}
    />
    <p class="hint min-w-48 flex-1">
      One column for each argument, then <code>expect</code>, which you can also fill from the reference
      afterwards.
      <a class="link" href="/docs/scenarios#fixtures-from-files" target="_blank">More on the formats</a>
    </p>
  </div>
  <Problem text={reading.problem} />
  {#if reading.notes.length > 0}<p class="notice">{reading.notes.join('\n')}</p>{/if}
  {#if !fits}<p class="notice">
      With those already there, these would pass the limit of {plural(LIMITS.fixtures, 'fixture')}.
    </p>{/if}
  {#if reading.rows.length > 0}
    <ul class="bg-sunken rounded-lg px-4 py-2" aria-label="Preview">
      {#each reading.rows.slice(0, PREVIEWED) as { id, args, expected } (id)}
        <li class="mono">{session.exportName ?? 'tool'}({clip(args, 200)}) → {clip(expected, 200) || '?'}</li>
      {/each}
      {#if reading.rows.length > PREVIEWED}<li class="text-muted">
          and {reading.rows.length - PREVIEWED} more
        </li>{/if}
    </ul>
  {/if}
  {#snippet actions()}
    {#if session.rows.length > 0}
      <button class="button" disabled={reading.rows.length === 0} onclick={() => take([])}>
        Replace all
      </button>
    {/if}
    <button
      class="button button-primary"
      disabled={reading.rows.length === 0 || !fits}
      onclick={() => take(session.rows)}
    >
      Add {plural(reading.rows.length, 'fixture')}
    </button>
  {/snippet}
</Dialog>
