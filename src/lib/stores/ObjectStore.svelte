<script lang="ts">
  import type { StoreContents } from '#code/stores.ts';
  import { plural } from '#core/text/describe.ts';
  import { call } from '#lib/page/api.ts';
  import StoreList from './StoreList.svelte';
  import StorePanel from './StorePanel.svelte';
  import { STORES, upload } from './upload.ts';

  let { objects, more }: StoreContents['r2'] = $props();

  let prefix = $state('');
  const pathOf = (key: string): string => `/r2?key=${encodeURIComponent(key)}`;

  async function load(input: HTMLInputElement): Promise<string> {
    return `Stored ${plural((await upload(input, ({ name }) => pathOf(prefix + name))).length, 'object')}.`;
  }
</script>

<StorePanel title="Objects" capability="r2Read">
  {#snippet children(change, busy)}
    <StoreList
      items={objects.map(({ key, bytes }) => ({ name: key, note: plural(bytes, 'byte') }))}
      {more}
      remove={(key) => call('DELETE', STORES + pathOf(key))}
    />
    <label class="field">
      Prefix for new objects <input class="input" placeholder="reports/" bind:value={prefix} />
    </label>
    <label class="field">
      Load text files
      <input
        class="input"
        type="file"
        multiple
        disabled={busy}
        onchange={({ currentTarget }) => change(() => load(currentTarget))}
      />
      <span class="hint">Each replaces any object of its name. Code can read one of up to 1 MiB.</span>
    </label>
  {/snippet}
</StorePanel>
