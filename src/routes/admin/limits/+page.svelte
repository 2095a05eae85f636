<script lang="ts">
  import { TOKEN_BUDGETS } from '#core/settings/token-budget.ts';
  import { showCount, showUsd } from '#core/text/figures.ts';
  import Form from '#lib/admin/Form.svelte';
  import Prices from '#lib/admin/Prices.svelte';
  import SettingField from '#lib/admin/SettingField.svelte';
  import { saveChanged } from '#lib/admin/settings.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import type { PageProps } from './$types';

  const CAPS = [
    { name: 'dailyUsd', label: 'Dollars a day', step: 'any', show: showUsd, period: 'today' },
    { name: 'monthlyUsd', label: 'Dollars a month', step: 'any', show: showUsd, period: 'this month' },
    { name: 'dailyTokens', label: 'Tokens a day', step: '1', show: showCount, period: 'today' },
  ] as const;
  const RUN_LIMITS = [
    { name: 'MOLT_CONCURRENCY', label: 'Runs at once', unset: undefined },
    {
      name: 'MOLT_TOKEN_BUDGET',
      label: 'Tokens in one run',
      unset: `${showCount(TOKEN_BUDGETS.files)}, or ${showCount(TOKEN_BUDGETS.shell)} with a shell`,
    },
  ] as const;

  let { data }: PageProps = $props();
  const unpriced = $derived(
    data.prices.filter(({ used, price }) => used && !price).map(({ model }) => model),
  );

  function saveCaps(fields: Record<string, string>): Promise<unknown> {
    const caps = Object.entries(fields).map(([name, text]) => [name, text ? Number(text) : null]);
    return call('PUT', '/api/admin/caps', Object.fromEntries(caps));
  }
</script>

<PageHeading title="Limits" within="Admin" />

<div class="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
  <Section title="Spending caps">
    <p class="text-muted">
      A run whose next request might pass a cap ends as ERROR. Deleting runs gives nothing back. Days and
      months are UTC.
    </p>
    {#if unpriced.length > 0 && (data.caps.dailyUsd ?? data.caps.monthlyUsd) !== null}
      <p class="notice">
        Under a cap in dollars, a model needs a price to run. Add one below for {unpriced.join(', ')}: 0 if it
        is free.
      </p>
    {/if}
    <Form label="Save the caps" submit={saveCaps}>
      <div class="grid gap-3 sm:grid-cols-3">
        {#each CAPS as { name, label, step, show, period } (name)}
          <label class="field">
            {label}
            <input
              class="input"
              type="number"
              min="0"
              {name}
              {step}
              placeholder="No cap"
              value={data.caps[name]}
            />
            <span
              class={data.spent[name] + data.held[name] >= (data.caps[name] ?? Infinity)
                ? 'field-error'
                : 'hint'}
            >
              {show(data.spent[name])} used {period}
              {#if data.held[name] > 0}and {show(data.held[name])} held for requests of unknown usage{/if}
            </span>
          </label>
        {/each}
      </div>
    </Form>
  </Section>
  <Section title="Runs">
    <Form label="Save" submit={(fields) => saveChanged(data.states, fields)}>
      {#each RUN_LIMITS as { name, label, unset } (name)}
        <SettingField {name} {label} state={data.states[name]}>
          {#snippet control(attributes)}<input
              {...attributes}
              type="number"
              min="1"
              required={!unset}
              placeholder={unset}
              value={data.states[name].shown}
            />{/snippet}
        </SettingField>
      {/each}
    </Form>
  </Section>
</div>
<Prices prices={data.prices} />
