<script lang="ts">
  import type { StoreContents } from '#code/stores.ts';
  import { plural } from '#core/text/describe.ts';
  import ValueView from '#lib/code/ValueView.svelte';
  import { call } from '#lib/page/api.ts';
  import StoreList from './StoreList.svelte';
  import StorePanel from './StorePanel.svelte';
  import { STORES, upload } from './upload.ts';

  let { tables }: Pick<StoreContents, 'tables'> = $props();

  let sql = $state('');
  let replace = $state(false);
  let rows = $state.raw<object[]>([]);
  const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;

  async function run(statements: string): Promise<string> {
    rows = [];
    ({ rows } = await call<{ rows: object[] }>('POST', `${STORES}/sql`, { sql: statements }));
    return rows.length > 0 ? '' : 'Done.';
  }
  async function load(input: HTMLInputElement): Promise<string> {
    const nameOf = ({ name }: File): string =>
      name
        .replace(/\.\w+$/, '')
        .replace(/\W+/g, '_')
        .replace(/^(?![a-z])/i, 'table_');
    const loaded = await upload<{ name: string; rows: number; notes: string[] }>(
      input,
      (file) => `/tables?name=${nameOf(file)}&replace=${replace}`,
    );
    return loaded
      .flatMap(({ name, rows, notes }) => [`Made ${name}, with ${plural(rows, 'row')}.`, ...notes])
      .join('\n');
  }
</script>

<StorePanel title="Tables" capability="d1Read">
  {#snippet children(change, busy)}
    <StoreList
      items={tables.map(({ name, columns }) => ({ name, note: columns }))}
      open={(name) => change(() => run(`SELECT * FROM ${quote(name)} LIMIT 20`))}
      remove={(name) => run(`DROP TABLE ${quote(name)}`)}
    />
    <form class="space-y-3" onsubmit={(event) => (event.preventDefault(), change(() => run(sql)))}>
      <label class="field">
        SQL
        <textarea class="input mono" rows="3" required bind:value={sql}></textarea>
        <span class="hint">SQLite. If one statement fails, none takes effect.</span>
      </label>
      <button class="button button-primary" aria-disabled={busy}>Run the SQL</button>
    </form>
    {#if rows.length > 0}<div class="bg-sunken rounded-md">
        <ValueView label={plural(rows.length, 'row')} value={rows} />
      </div>{/if}
    <label class="field">
      Load CSV files
      <input
        class="input"
        type="file"
        accept=".csv,.tsv,.txt"
        multiple
        disabled={busy}
        onchange={({ currentTarget }) => change(() => load(currentTarget))}
      />
      <span class="hint">Each becomes a table of its name. The first row names the columns.</span>
    </label>
    <label class="flex items-center gap-2 text-sm">
      <input type="checkbox" bind:checked={replace} /> Replace tables that exist
    </label>
  {/snippet}
</StorePanel>
