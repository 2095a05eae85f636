<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { LIMITS } from '#core/limits.ts';
  import { callKey } from '#core/scenario/hidden.ts';
  import { focusIn } from '#lib/page/keyboard.ts';
  import FixtureImport from './FixtureImport.svelte';
  import FixtureRow from './FixtureRow.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import { cellFor, entryOf, isBlank, isUnreadable, newRow, readRow, type Row } from './rows.ts';
  import type { Session } from './session.svelte.ts';

  let { session, live }: { session: Session; live: LiveCheck } = $props();

  const PAGE_SIZE = 25;
  let list: HTMLElement;
  let importer: FixtureImport;
  let page = $state(0);
  let search = $state('');
  /** Chosen when the filter is set, so that a row does not vanish as it is corrected. */
  let only = $state.raw<number[] | null>(null);
  let removed = $state.raw<{ row: Row; at: number } | null>(null);
  const labelled = $derived(session.rows.some(({ name }) => name !== ''));
  let labelling = $state(false);

  const rows = $derived(session.draft.rows);
  const full = $derived(rows.length >= LIMITS.fixtures);
  const shown = $derived([...rows.entries()].filter(([, { id }]) => !only || only.includes(id)));
  const lastPage = $derived(Math.max(0, Math.ceil(shown.length / PAGE_SIZE) - 1));
  const first = $derived(Math.min(page, lastPage) * PAGE_SIZE);
  const troubled = $derived(
    session.rows.filter(
      (row) => isUnreadable(row) || !readRow(row).expectation || live.passes(row) === false,
    ),
  );
  const fillable = $derived(
    session.rows.filter((row) => row.expected.trim() === '' && cellFor(live.actualOf(row)) !== null),
  );
  const hiddenIds = $derived(session.rows.filter((_, at) => session.hidden[at]).map(({ id }) => id));
  const parameters = $derived(
    session.signatures
      .get(session.exportName ?? '')
      ?.parameters.map(({ name }) => name)
      .join(', ') ?? '"a b", 2',
  );

  function filter(matching: Row[] | null, text = ''): void {
    [only, search, page] = [matching?.map(({ id }) => id) ?? null, text, 0];
  }

  function find(text: string): void {
    const holds = ({ name, args, expected }: Row): boolean =>
      `${name} ${args} ${expected}`.toLowerCase().includes(text.toLowerCase());
    filter(text ? rows.filter(holds) : null, text);
  }

  async function focus(row: Row | undefined): Promise<void> {
    if (!row) return;
    if (only && !only.includes(row.id)) filter(null);
    page = Math.floor(shown.findIndex(([, { id }]) => id === row.id) / PAGE_SIZE);
    await focusIn(list, `[data-row="${row.id}"] textarea`);
  }

  function duplicate(at: number, row: Row): void {
    if (full) return;
    if (hiddenIds.includes(row.id)) session.markHidden();
    insert(at + 1, newRow(row));
  }

  function insert(at: number, row = newRow()): void {
    session.rearrange(() => rows.splice(at, 0, row));
    void focus(row);
  }

  function add(): void {
    const last = rows.at(-1);
    if (last && isBlank(last)) void focus(last);
    else if (!full) insert(rows.length);
  }

  function next(row: Row): void {
    const following = shown[shown.findIndex(([, { id }]) => id === row.id) + 1]?.[1];
    if (following) void focus(following);
    else add();
  }

  function remove(at: number): void {
    const row = rows[at];
    session.rearrange(() => rows.splice(at, 1));
    removed = row && !isBlank(row) ? { row, at } : null;
    if (!only) void focus(rows[at] ?? rows.at(-1));
  }

  function undo(): void {
    if (removed) insert(removed.at, removed.row);
    removed = null;
  }

  function hide(row: Row, hidden: boolean): void {
    session.markHidden();
    // A visible twin would give a hidden fixture away.
    const { args } = readRow(row);
    const isTwin = (other: Row): boolean =>
      args !== undefined && !isUnreadable(other) && callKey(entryOf(other)) === callKey({ args });
    for (const other of [row, ...(hidden ? session.rows.filter(isTwin) : [])]) other.hidden = hidden;
  }

  function fill(): void {
    const filled = [...fillable];
    for (const row of filled) row.expected = cellFor(live.actualOf(row)) ?? '';
    void focus(filled.at(-1));
  }

  /** Cells from a spreadsheet have tabs between them; an indented value has them only at the start of a line. */
  function onpaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (!/\S\t/.test(text)) return;
    event.preventDefault();
    importer.show(text);
  }
</script>

<section class="panel" aria-labelledby="fixtures">
  <div class="flex flex-wrap items-center gap-2 px-4 py-2">
    <h2 id="fixtures" class="text-sm font-semibold">Fixtures</h2>
    <span class="hint mr-auto max-sm:basis-2/3">
      {plural(session.rows.length, 'fixture')}, {hiddenIds.length} hidden{session.automatic &&
      hiddenIds.length > 0
        ? ' (every third, until you choose)'
        : ''}
    </span>
    {#if rows.length > PAGE_SIZE || only}
      <input
        type="search"
        class="input min-h-0 w-32 py-1 text-xs"
        aria-label="Find fixtures"
        placeholder="Find"
        bind:value={() => search, find}
      />
      {#if only}
        <button class="button button-small" onclick={() => filter(null)}>Show all</button>
      {:else if troubled.length > 0}
        <button class="button button-small button-danger" onclick={() => filter(troubled)}>
          Show {troubled.length} to fix
        </button>
      {/if}
    {/if}
    {#if !labelled}
      <button class="button button-small" aria-pressed={labelling} onclick={() => (labelling = !labelling)}>
        Labels
      </button>
    {/if}
    <button class="button button-small" onclick={() => importer.show()}>Paste or upload</button>
  </div>
  <div
    class="hint border-line grid grid-cols-[2.75rem_1fr_1fr_7rem] gap-x-2 border-t py-1.5 pr-2 pl-3 max-sm:hidden"
    aria-hidden="true"
  >
    <span></span><span>Arguments</span><span>Expected</span><span class="pl-2">Hide</span>
  </div>
  <ul bind:this={list} {onpaste}>
    {#each shown.slice(first, first + PAGE_SIZE) as [at, row] (row.id)}
      <FixtureRow
        {row}
        {live}
        {parameters}
        number={at + 1}
        labelled={labelled || labelling}
        hidden={hiddenIds.includes(row.id)}
        onchange={(cells) => session.rearrange(() => Object.assign(row, cells))}
        onhide={(hidden) => hide(row, hidden)}
        onduplicate={() => duplicate(at, row)}
        onremove={() => remove(at)}
        onenter={() => next(row)}
      />
    {:else}
      <li class="empty border-line border-t">{only ? 'No fixture matches.' : 'No fixtures yet.'}</li>
    {/each}
  </ul>
  <div class="border-line flex flex-wrap items-center gap-2 border-t px-4 py-2">
    <button class="button button-small" disabled={full} onclick={add}>Add fixture</button>
    {#if fillable.length > 0}
      <button class="button button-small button-primary" disabled={!live.fresh} onclick={fill}>
        Fill {fillable.length} from the reference
      </button>
    {/if}
    {#if removed}<button class="button button-small" onclick={undo}>Undo removal</button>{/if}
    {#if full}<span class="hint">A scenario holds {plural(LIMITS.fixtures, 'fixture')} at most.</span>{/if}
    {#if lastPage > 0}
      <span class="hint ml-auto">
        {first + 1} to {Math.min(first + PAGE_SIZE, shown.length)} of {shown.length}
      </span>
      <button
        class="button button-small"
        disabled={first === 0}
        onclick={() => (page = first / PAGE_SIZE - 1)}
      >
        Previous
      </button>
      <button class="button button-small" disabled={page >= lastPage} onclick={() => page++}>Next</button>
    {/if}
    <p class="hint w-full">
      Write cells as in JavaScript: <code>"text"</code>, <code>[1, 2]</code>, <code>undefined</code>,
      <code>12n</code>,
      <code>new Date("2024-02-29")</code>, <code>new Set([1])</code>. For an error, expect <code>throws</code>
      or
      <code>throws "part of the message"</code>. Enter goes to the next row.
    </p>
  </div>
</section>

<FixtureImport bind:this={importer} {session} onadd={focus} />
