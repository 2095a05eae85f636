<script lang="ts">
  import { PROVIDER_NAME, type Provider } from '#core/agent/model.ts';
  import { PROVIDER_FIELDS, providerSetting } from '#core/settings/named-providers.ts';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import Form from './Form.svelte';
  import ServiceSelect from './ServiceSelect.svelte';

  let { taken }: { taken: Provider[] } = $props();

  async function add(fields: Record<string, string>): Promise<string> {
    const name = (fields.name ?? '').trim().toLowerCase();
    if (!new RegExp(`^${PROVIDER_NAME}$`).test(name))
      throw new Error('A name starts with a letter, and holds letters, digits and single hyphens.');
    if (taken.includes(name)) throw new Error(`There is already a provider named ${name}.`);
    if (!fields.URL && !fields.KEY) throw new Error('Enter an address, a key or both.');
    const entered = PROVIDER_FIELDS.filter((field) => fields[field]);
    const changes = entered.map((field) => [providerSetting(name, field), fields[field]]);
    await call('PATCH', '/api/admin/settings', Object.fromEntries(changes));
    return `Added. Name its models as ${name}/ID.`;
  }
</script>

<Section title="Add a provider">
  <p class="text-muted">
    As many as you like, so that one suite can compare a hosted model with a local one. A provider named
    openai, openrouter, gemini, deepseek, groq, mistral or xai needs only its key.
  </p>
  <Form label="Add the provider" submit={add} clear>
    <div class="grid gap-3 sm:grid-cols-2">
      <label class="field">
        Name
        <input
          class="input"
          name="name"
          required
          maxlength="40"
          autocomplete="off"
          spellcheck="false"
          placeholder="openrouter"
        />
      </label>
      <label class="field">Service <ServiceSelect name="SERVICE" blank="From its address or name" /></label>
    </div>
    <label class="field">
      Address
      <input class="input" name="URL" type="url" autocomplete="off" placeholder="http://localhost:8080/v1" />
    </label>
    <label class="field">
      API key
      <input
        class="input"
        name="KEY"
        type="password"
        autocomplete="new-password"
        placeholder="If it needs one"
      />
    </label>
  </Form>
</Section>
