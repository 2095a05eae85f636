<script lang="ts">
  import { PROVIDERS, type Provider } from '#core/agent/model.ts';
  import { namedProviders, providerSetting } from '#core/settings/named-providers.ts';
  import Form from '#lib/admin/Form.svelte';
  import ProviderAdder from '#lib/admin/ProviderAdder.svelte';
  import ProviderForm from '#lib/admin/ProviderForm.svelte';
  import SettingField from '#lib/admin/SettingField.svelte';
  import { saveChanged } from '#lib/admin/settings.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  const { states, configured } = $derived(data);
  const named = $derived(namedProviders(Object.keys(states)));
  const providers = $derived([...PROVIDERS, ...named]);
  let provider = $derived(states.CODEMODE_PROVIDER.shown ?? '');
  let models = $state<string[]>([]);
  const suggestions = $derived(
    models.filter((name) => name.startsWith(`${provider}/`)).map((name) => name.slice(provider.length + 1)),
  );

  const stateOf = (name: Provider) => ({
    provider: name,
    states,
    ready: configured.includes(name),
    isDefault: states.CODEMODE_PROVIDER.shown === name || data.agent?.model?.split('/')[0] === name,
  });

  function suggest(): void {
    // Without suggestions the field works all the same.
    call<{ models: string[] }>('GET', '/api/models').then(
      (reply) => ({ models } = reply),
      () => {},
    );
  }
</script>

<PageHeading title="Providers" within="Admin">
  What you enter is stored encrypted and applies at once. Keys are never shown again, and go only to the
  address that they were entered for.
</PageHeading>

<div class="grid items-start gap-4 lg:grid-cols-2">
  <div class="min-w-0 space-y-4">
    <Section title="Default model">
      {#if data.agent}<p class="text-muted wrap-anywhere">
          A run that names no agent gets <strong class="text-ink font-medium">{data.agent.label}</strong>.
        </p>{/if}
      {#each data.notices as notice (notice)}<p class="notice">{notice}</p>{/each}
      <Form label="Save" submit={(fields) => saveChanged(states, fields)}>
        <SettingField name="CODEMODE_PROVIDER" label="Provider" state={states.CODEMODE_PROVIDER}>
          {#snippet control(attributes)}
            <select {...attributes} bind:value={provider}>
              <option value="">None chosen</option>
              {#each providers as name (name)}<option>{name}</option>{/each}
            </select>
          {/snippet}
        </SettingField>
        <SettingField name="CODEMODE_MODEL" label="Model" state={states.CODEMODE_MODEL}>
          {#snippet control(attributes)}
            <input
              {...attributes}
              list="models"
              spellcheck="false"
              placeholder="The provider's default"
              value={states.CODEMODE_MODEL.shown ?? ''}
              onfocus={suggest}
            />
          {/snippet}
        </SettingField>
        <datalist id="models">
          {#each suggestions as id (id)}<option value={id}></option>{/each}
        </datalist>
      </Form>
    </Section>
    <ProviderForm
      {...stateOf('openai-compatible')}
      title="OpenAI-compatible server"
      about="Ollama, llama.cpp, vLLM, a gateway and the like."
      fields={[
        { name: 'OPENAI_BASE_URL', label: 'Address', type: 'url', example: 'http://localhost:11434/v1' },
        { name: 'OPENAI_API_KEY', label: 'API key', type: 'password', example: 'If the server needs one' },
      ]}
    />
  </div>
  <div class="min-w-0 space-y-4">
    <ProviderForm
      {...stateOf('anthropic')}
      title="Anthropic"
      about="Claude models."
      fields={[
        { name: 'ANTHROPIC_API_KEY', label: 'API key', type: 'password' },
        { name: 'ANTHROPIC_BASE_URL', label: 'Address', type: 'url', example: 'Only for a gateway' },
      ]}
    />
    <ProviderForm
      {...stateOf('cloudflare-workers-ai')}
      title="Workers AI"
      about={data.binding
        ? 'This deployment uses its own binding, and needs no key.'
        : 'It becomes the default when no provider is chosen.'}
      fields={data.binding
        ? []
        : [
            { name: 'CLOUDFLARE_ACCOUNT_ID', label: 'Account ID', type: 'text' },
            { name: 'CLOUDFLARE_API_KEY', label: 'API key', type: 'password' },
            { name: 'CLOUDFLARE_BASE_URL', label: 'Address', type: 'url', example: 'Only for a gateway' },
          ]}
    />
  </div>
  {#each named as name (name)}
    {const fields = $derived([
      {
        name: providerSetting(name, 'URL'),
        label: 'Address',
        type: 'url' as const,
        example: "The service's own, if it has one",
      },
      {
        name: providerSetting(name, 'KEY'),
        label: 'API key',
        type: 'password' as const,
        example: 'If it needs one',
      },
      { name: providerSetting(name, 'SERVICE'), label: 'Service', type: 'service' as const },
      { name: providerSetting(name, 'MODEL'), label: 'Its default model', type: 'text' as const },
    ])}
    <ProviderForm
      {...stateOf(name)}
      title={name}
      about={`Name its models as ${name}/ID.`}
      {fields}
      removable={fields.every((field) => !states[field.name]?.inEnvironment)}
    />
  {/each}
  <ProviderAdder taken={providers} />
</div>
