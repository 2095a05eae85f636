<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { Provider } from '#core/agent/model.ts';
  import Section from '#lib/components/Section.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import type { EditableName } from '#lib/server/settings.ts';
  import Form from './Form.svelte';
  import SettingField from './SettingField.svelte';
  import type { SettingStates } from './settings.ts';

  interface Props {
    provider: Provider;
    title: string;
    about: string;
    fields: { name: EditableName; label: string; type: 'password' | 'url' | 'text'; example?: string }[];
    states: SettingStates;
    ready: boolean;
    isDefault: boolean;
  }
  let { provider, title, about, fields, states, ready, isDefault }: Props = $props();

  const action = new Action();
  let result = $state<{ ok?: boolean; message: string } | null>(null);

  /** A field that is left blank keeps its value. */
  async function save(entered: Record<string, string>): Promise<string> {
    const changes = Object.entries(entered).filter(([, value]) => value.trim());
    if (changes.length === 0) return 'Nothing was entered.';
    result = null;
    const after = await call<SettingStates>('PATCH', '/api/admin/settings', Object.fromEntries(changes));
    const dropped = fields.some(({ name }) => states[name].source && !after[name].source);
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
      result = await call('POST', '/api/admin/connection-tests', { provider });
    });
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
      {const { source, shown } = $derived(states[name])}
      <SettingField {name} {label} state={states[name]}>
        {#snippet control(attributes)}
          <input
            {...attributes}
            {type}
            autocomplete={type === 'password' ? 'new-password' : 'off'}
            spellcheck="false"
            placeholder={source ? `${shown ?? 'Set'}. Leave blank to keep it.` : example}
          />
        {/snippet}
      </SettingField>
    {/each}
    {#snippet buttons()}
      <button type="button" class="button" disabled={!ready} aria-disabled={action.busy} onclick={test}>
        Test the connection
      </button>
      {#if ready && !isDefault}<button
          type="button"
          class="button"
          aria-disabled={action.busy}
          onclick={makeDefault}
        >
          Make it the default
        </button>{/if}
    {/snippet}
  </Form>
  <div aria-live="polite">
    {#if action.problem}
      <p class="notice notice-bad">{action.problem}</p>
    {:else if result}
      <p class={['notice', result.ok && 'notice-good', result.ok === false && 'notice-bad']}>
        {result.message}
      </p>
    {/if}
  </div>
</Section>
