<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { Provider } from '#core/agent/model.ts';
  import type { ConnectionTest } from '#core/api/connection-test.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import Section from '#lib/components/Section.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import type { EditableName, SettingState } from '#lib/server/settings.ts';
  import Form from './Form.svelte';
  import ServiceSelect from './ServiceSelect.svelte';
  import SettingField from './SettingField.svelte';
  import type { SettingStates } from './settings.ts';

  interface Props {
    provider: Provider;
    title: string;
    about: string;
    fields: {
      name: EditableName;
      label: string;
      type: 'password' | 'url' | 'text' | 'service';
      example?: string;
    }[];
    states: SettingStates;
    ready: boolean;
    isDefault: boolean;
    removable?: boolean;
  }
  let { provider, title, about, fields, states, ready, isDefault, removable }: Props = $props();

  const action = new Action();
  let result = $state<Partial<ConnectionTest> | null>(null);
  let model = $state('');

  /** A field that is left blank keeps its value. */
  async function save(entered: Record<string, string>): Promise<string> {
    const changes = Object.entries(entered).filter(([, value]) => value.trim());
    if (changes.length === 0) return 'Nothing was entered.';
    result = null;
    const after = await call<SettingStates>('PATCH', '/api/admin/settings', Object.fromEntries(changes));
    const dropped = fields.some(({ name }) => states[name]?.source && !after[name]?.source);
    return dropped
      ? 'Saved. The old key is not sent to the new address: enter one if it needs one.'
      : 'Saved.';
  }

  /** A model's name belongs to the provider that it was entered for. */
  function makeDefault(): void {
    void action.run(async () => {
      await call('PATCH', '/api/admin/settings', { CODEMODE_PROVIDER: provider, CODEMODE_MODEL: null });
      await refreshAll();
    });
  }

  function test(): void {
    void action.run(async () => {
      result = { message: 'Waiting for an answer…' };
      result = await call('POST', '/api/admin/connection-tests', {
        provider,
        model: model.trim() || undefined,
      });
    });
  }

  function remove(): Promise<unknown> {
    const names = [
      ...fields.map(({ name }) => name),
      ...(isDefault ? ['CODEMODE_PROVIDER', 'CODEMODE_MODEL'] : []),
    ];
    return call('PATCH', '/api/admin/settings', Object.fromEntries(names.map((name) => [name, null])));
  }
</script>

<Section {title}>
  <p class="text-muted">
    <span class={['tag mr-1', ready && 'bg-good-soft text-good']}>
      {!ready ? 'not set up' : isDefault ? 'the default' : 'set up'}
    </span>
    {about}
  </p>
  <Form label="Save" submit={save} clear>
    {#each fields as { name, label, type, example } (name)}
      {const setting = $derived(states[name] as SettingState)}
      {const { source, shown } = $derived(setting)}
      <SettingField {name} {label} state={setting}>
        {#snippet control(attributes)}
          {#if type === 'service'}<ServiceSelect
              {...attributes}
              blank={shown ? `Keep ${shown}` : 'From its address or name'}
            />{:else}
            <input
              {...attributes}
              {type}
              autocomplete={type === 'password' ? 'new-password' : 'off'}
              spellcheck="false"
              placeholder={source ? `${shown ?? 'Set'}. Leave blank to keep it.` : example}
            />{/if}
        {/snippet}
      </SettingField>
    {/each}
    {#snippet buttons()}
      {#if ready && !isDefault}<button
          type="button"
          class="button"
          aria-disabled={action.busy}
          onclick={makeDefault}
        >
          Make it the default
        </button>{/if}
      {#if removable}<ActionButton
          label="Remove the provider"
          subject={provider}
          small={false}
          warning="Its address and key are deleted, and its runs under way end as ERROR."
          confirm="Delete it"
          work={remove}
        />{/if}
    {/snippet}
  </Form>
  <div class="border-line flex flex-wrap items-end gap-x-3 gap-y-2 border-t pt-3">
    <label class="field min-w-40 flex-1">
      Model to test
      <input
        class="input"
        bind:value={model}
        disabled={!ready}
        spellcheck="false"
        placeholder="The default"
      />
    </label>
    <button type="button" class="button" disabled={!ready} aria-disabled={action.busy} onclick={test}>
      Test the connection
    </button>
  </div>
  <div aria-live="polite">
    {#if action.problem}
      <p class="notice notice-bad">{action.problem}</p>
    {:else if result}
      <p class={['notice', result.callsTools && 'notice-good', result.ok === false && 'notice-bad']}>
        {result.message}
      </p>
    {/if}
  </div>
</Section>
