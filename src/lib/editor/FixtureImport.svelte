<script lang="ts">
  import { clip, plural } from '#core/text/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import { LIMITS } from '#core/limits.ts';
  import { keepHidden } from '#core/scenario/hidden.ts';
  import type { FixtureEntry } from '#import/fixtures-reading.ts';
  import { readFixtures } from '#import/fixtures.ts';
  import type { Imported } from '#import/imported.ts';
  import { mergeFixtures } from '#import/merge.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import FileButton from './FileButton.svelte';
  import { entryOf, isUnreadable, rowOf, type Row } from './rows.ts';
  import type { Session } from './session.svelte.ts';

  let { session, onadd }: { session: Session; onadd(first: Row | undefined): void } = $props();

  const PREVIEWED = 100;
  let open = $state(false);
  /** It outlasts a closed dialog, until its rows are added. */
  let text = $state('');

  const name = $derived(session.exportName ?? 'fn');
  let reading = $derived.by((): { entries: FixtureEntry[]; notes: string[]; problem?: string } => {
    if (!open || text.trim() === '') return { entries: [], notes: [] };
    const fixtures = session.rows.filter((row) => !isUnreadable(row)).map(entryOf);
    try {
      const declared = { reference: session.draft.reference, export: session.exportName, fixtures };
      const { entries, notes, skipped } = readFixtures(text, declared);
      return { entries: entries.map(({ entry }) => entry), notes: [...notes, ...skipped.map(showSkipped)] };
    } catch (error) {
      return { entries: [], notes: [], problem: messageOf(error) };
    }
  });
  const merged = $derived.by(() => {
    // A row that cannot be read yet is nobody's twin.
    const present = session.rows.map((row) => ({
      ...entryOf(row),
      ...(isUnreadable(row) && { args: [{ $opaque: row.id }] }),
    }));
    return mergeFixtures<FixtureEntry>(name, open ? present : [], session.hidden, reading.entries);
  });
  const notes = $derived([...reading.notes, ...merged.skipped.map(showSkipped)]);
  const fits = $derived(merged.all.length <= LIMITS.fixtures);

  function showSkipped({ task, reason }: Imported['skipped'][number]): string {
    return `Skipped ${task}: ${reason}`;
  }

  export function show(pasted = text): void {
    [text, open] = [pasted, true];
  }

  function take(rows: Row[], first: number): void {
    session.draft.rows = rows;
    [text, open] = ['', false];
    onadd(rows[first]);
  }

  function add(): void {
    const kept = session.rows.map((row, at) => ({ ...row, hidden: merged.all[at]?.hidden }));
    take([...kept, ...merged.added.map(rowOf)], kept.length);
  }

  function replace(): void {
    const { all } = mergeFixtures(name, [], [], reading.entries);
    take(keepHidden(session.marked, all).map(rowOf), 0);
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
      onerror={(error) => (reading = { entries: [], notes: [], problem: messageOf(error) })}
    />
    <p class="hint min-w-48 flex-1">
      One column for each argument, then <code>expect</code>, which you can also fill from the reference
      afterwards.
      <a class="link" href="/docs/scenarios#fixtures-from-files" target="_blank">More on the formats</a>
    </p>
  </div>
  <Problem text={reading.problem} />
  {#if notes.length > 0}<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <p class="notice max-h-40 overflow-y-auto" tabindex="0">{notes.join('\n')}</p>{/if}
  {#if !fits}<p class="notice">
      With those already there, these would pass the limit of {plural(LIMITS.fixtures, 'fixture')}.
    </p>{/if}
  {#if merged.added.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <ul class="bg-sunken max-h-48 overflow-y-auto rounded-lg px-4 py-2" aria-label="Preview" tabindex="0">
      {#each merged.added.slice(0, PREVIEWED).map(rowOf) as { id, args, expected, hidden } (id)}
        <li class="mono">
          {name}({clip(args, 200)}) → {clip(expected, 200) || '?'}{hidden ? ' (hidden)' : ''}
        </li>
      {/each}
      {#if merged.added.length > PREVIEWED}<li class="text-muted">
          and {merged.added.length - PREVIEWED} more
        </li>{/if}
    </ul>
    <p class="hint">Once added, each is checked against the reference. Nothing is saved until you save.</p>
  {/if}
  {#snippet actions()}
    {#if session.rows.length > 0}
      <button class="button" disabled={reading.entries.length === 0} onclick={replace}>Replace all</button>
    {/if}
    <button class="button button-primary" disabled={reading.entries.length === 0 || !fits} onclick={add}>
      Add {plural(merged.added.length, 'fixture')}
    </button>
  {/snippet}
</Dialog>
