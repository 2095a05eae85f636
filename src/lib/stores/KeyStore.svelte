<script lang="ts">
  import type { StoreContents } from '#code/stores.ts';
  import { plural } from '#core/text/describe.ts';
  import { call } from '#lib/page/api.ts';
  import StoreList from './StoreList.svelte';
  import StorePanel from './StorePanel.svelte';
  import { STORES, upload } from './upload.ts';

  let { keys, more }: StoreContents['kv'] = $props();

  let key = $state('');
  let value = $state('');
  const pathOf = (name: string): string => `${STORES}/kv?key=${encodeURIComponent(name)}`;

  async function open(name: string): Promise<string> {
    ({ value } = await call<{ value: string }>('GET', pathOf(name)));
    key = name;
    return '';
  }
  async function save(): Promise<string> {
    await call('PUT', `${STORES}/kv`, { [key]: value });
    return `Stored ${key}.`;
  }
  async function seed(): Promise<string> {
    return `Stored ${plural((await call<{ seeded: number }>('POST', '/seed')).seeded, 'key')}.`;
  }
  async function load(input: HTMLInputElement): Promise<string> {
    const [reply] = await upload<{ stored: number }>(input, () => '/kv');
    return `Stored ${plural(reply?.stored ?? 0, 'key')}.`;
  }
</script>

<StorePanel title="Keys" capability="kvRead">
  {#snippet children(change, busy)}
    <StoreList
      items={keys.map((name) => ({ name }))}
      {more}
      open={(name) => change(() => open(name))}
      remove={(name) => call('DELETE', pathOf(name))}
    />
    <form class="space-y-3" onsubmit={(event) => (event.preventDefault(), change(save))}>
      <label class="field">Key <input class="input" required bind:value={key} /></label>
      <label class="field">Value <textarea class="input mono" rows="2" bind:value></textarea></label>
      <div class="flex flex-wrap gap-2">
        <button class="button button-primary" aria-disabled={busy}>Store the key</button>
        <button type="button" class="button" aria-disabled={busy} onclick={() => change(seed)}>
          Add the demo keys
        </button>
      </div>
    </form>
    <label class="field">
      Load a JSON file
      <input
        class="input"
        type="file"
        accept=".json"
        disabled={busy}
        onchange={({ currentTarget }) => change(() => load(currentTarget))}
      />
      <span class="hint">One object of keys and values. Keys that exist are replaced.</span>
    </label>
  {/snippet}
</StorePanel>
