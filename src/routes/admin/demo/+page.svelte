<script lang="ts">
  import type { Contender } from '#core/agent/contender.ts';
  import Form from '#lib/admin/Form.svelte';
  import ContenderFields from '#lib/components/ContenderFields.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let contender: Contender = $derived({ agent: data.demo.agent, model: data.demo.model });

  function save({ enabled, scenario, newer, perMinute, perDay }: Record<string, string>): Promise<unknown> {
    const limits = { perMinute: Number(perMinute), perDay: Number(perDay) };
    const kept = newer ? Number(newer) : data.demo.version;
    const version = scenario === data.demo.scenario ? kept : undefined;
    return call('PUT', '/api/admin/demo', {
      enabled: enabled === 'on',
      scenario,
      version,
      agent: contender.agent,
      model: contender.model,
      ...limits,
    });
  }
</script>

<PageHeading title="Public demo" within="Admin">
  A visitor starts one fresh run of the scenario that you choose, watches it, and can read its receipt. They
  can type nothing.
</PageHeading>

<div class="max-w-2xl">
  <Section title={data.demo.enabled ? 'The demo is open' : 'The demo is closed'}>
    {#if data.demo.enabled}<p class="wrap-anywhere">
        It is at <a class="link" href={data.url}>{data.url}</a>, and runs {data.demo.version
          ? `version ${data.demo.version} of`
          : 'the bundled'}
        {data.demo.scenario}.
      </p>{/if}
    <Form label="Save" submit={save}>
      <label class="flex items-center gap-2 font-medium">
        <input type="checkbox" name="enabled" checked={data.demo.enabled} /> Open the demo to visitors
      </label>
      <label class="field">
        Scenario
        <input
          class="input"
          name="scenario"
          list="scenarios"
          required
          spellcheck="false"
          value={data.demo.scenario}
        />
        <span class="hint">
          Its prompt, its code and its visible fixtures become public. Hidden fixtures and later versions do
          not. Closing the demo, or changing its scenario, makes its runs so far private.
        </span>
      </label>
      {#if data.newer}
        <label class="flex items-center gap-2">
          <input type="checkbox" name="newer" value={data.newer} />
          <span>
            Move to <a class="link" href="/scenarios/{data.demo.scenario}@{data.newer}">
              version {data.newer}
            </a>, the newest
          </span>
        </label>
      {/if}
      <datalist id="scenarios">
        {#each data.scenarios as name (name)}<option value={name}></option>{/each}
      </datalist>
      <ContenderFields bind:contender brief />
      <div class="grid grid-cols-2 gap-3">
        <label class="field">
          Runs a minute <input
            class="input"
            name="perMinute"
            type="number"
            min="1"
            required
            value={data.demo.perMinute}
          />
        </label>
        <label class="field">
          Runs a day <input
            class="input"
            name="perDay"
            type="number"
            min="1"
            required
            value={data.demo.perDay}
          />
        </label>
      </div>
      <p class="hint">
        Both limits count all visitors together. Demo runs also count towards the spending caps.
      </p>
    </Form>
  </Section>
</div>
