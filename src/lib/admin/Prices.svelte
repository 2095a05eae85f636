<script lang="ts">
  import ActionButton from '#lib/components/ActionButton.svelte';
  import Dialog from '#lib/components/Dialog.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import type { PricedModel } from '#lib/server/prices.ts';
  import Form from './Form.svelte';
  import Row from './Row.svelte';

  const RATES = {
    input: 'Input',
    output: 'Output',
    cacheRead: 'Cache read',
    cacheWrite: 'Cache write',
  } as const;
  type Rate = keyof typeof RATES;
  const rates = Object.entries(RATES) as [Rate, string][];

  let { prices }: { prices: PricedModel[] } = $props();
  let open = $state(false);
  let editing = $state<PricedModel>();
  let typed = $state<Partial<Record<Rate, number | null>>>({});

  const chief = $derived(prices.filter(({ used, edited }) => used || edited));
  const others = $derived(prices.filter((entry) => !chief.includes(entry)));

  function edit(entry?: PricedModel): void {
    editing = entry;
    typed = {};
    open = true;
  }

  /** Until it is typed, a cache rate keeps its proportion to the input rate. Null is the same as that rate. */
  function shown(rate: Rate): number | null {
    if (typed[rate] !== undefined) return typed[rate];
    const price = editing?.price;
    if (!price || !rate.startsWith('cache')) return price?.[rate] ?? null;
    if (price[rate] === price.input) return null;
    const scale = price.input > 0 ? (typed.input ?? price.input) / price.input : 1;
    return Number((price[rate] * scale).toPrecision(12));
  }

  async function save({ model = '', ...fields }: Record<string, string>): Promise<void> {
    const given = Object.entries(fields).flatMap(([rate, text]) => (text ? [[rate, Number(text)]] : []));
    await call('PUT', '/api/admin/prices', { model: model.trim(), price: Object.fromEntries(given) });
    open = false;
  }
</script>

{#snippet list(entries: PricedModel[])}
  <ul class="border-line border-t">
    {#each entries as entry (entry.model)}
      {const { model, price, edited } = $derived(entry)}
      <Row
        name={model}
        tag={edited ? 'edited' : undefined}
        detail={price
          ? rates.map(([rate, label]) => `${label} $${price[rate]}`).join(' · ')
          : 'No price: its cost is unknown, and it cannot run under a cap in dollars.'}
      >
        <button class="button button-small" aria-label="Edit the price: {model}" onclick={() => edit(entry)}>
          Edit
        </button>
        {#if edited}
          <ActionButton
            label="Reset"
            subject={model}
            work={() => call('PUT', '/api/admin/prices', { model, price: null })}
          />
        {/if}
      </Row>
    {/each}
  </ul>
{/snippet}

<Section title="Prices" flush>
  <div class="flex flex-wrap items-center justify-between gap-3 p-4 text-sm">
    <p class="text-muted">
      US dollars per million tokens, from pi-ai's catalogue unless edited. A run keeps the price that it
      started with.
    </p>
    <button class="button" onclick={() => edit()}>Add a price</button>
  </div>
  {#if chief.length > 0}{@render list(chief)}{/if}
  {#if others.length > 0}
    <details class="border-line border-t">
      <summary class="text-muted px-4 py-2.5 text-sm">
        Other models of your providers ({others.length})
      </summary>
      {@render list(others)}
    </details>
  {/if}
</Section>

<Dialog bind:open title="Price per million tokens">
  <Form label="Save the price" submit={save}>
    <label class="field">
      Model
      <input
        class="input"
        name="model"
        required
        readonly={editing !== undefined}
        placeholder="openai-compatible/ID"
        value={editing?.model ?? ''}
      />
    </label>
    <div class="grid grid-cols-2 gap-3">
      {#each rates as [rate, label] (rate)}
        {const optional = $derived(rate.startsWith('cache'))}
        <label class="field">
          {label}
          <input
            class="input"
            name={rate}
            type="number"
            min="0"
            step="any"
            required={!optional}
            placeholder={optional ? 'Same as input' : ''}
            bind:value={() => shown(rate), (value) => (typed[rate] = value)}
          />
        </label>
      {/each}
    </div>
    {#if editing?.price}<p class="hint">Cache rates follow the input rate, unless you type them.</p>{/if}
  </Form>
</Dialog>
