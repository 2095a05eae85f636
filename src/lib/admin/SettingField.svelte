<script lang="ts">
  import type { Snippet } from 'svelte';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import { call } from '#lib/page/api.ts';
  import type { SettingState } from '#lib/server/settings.ts';

  interface Props {
    name: string;
    label: string;
    state: SettingState;
    /** The control, which is given its attributes. */
    control: Snippet<[{ id: string; name: string; class: string; 'aria-describedby': string }]>;
  }
  let { name, label, state, control }: Props = $props();
  const id = $props.id();

  const origin = $derived.by(() => {
    const { source, inEnvironment, stale } = state;
    if (stale)
      return 'The stored value is not in use, as its address or MOLT_SIGNING_KEY has changed. Enter it again.';
    if (source === 'stored')
      return inEnvironment ? `Stored here, in place of ${name} in the environment.` : 'Stored here.';
    if (source === 'environment')
      return `Set by ${name} in the environment. A value entered here takes its place.`;
    return inEnvironment ? `${name} in the environment is not sent to an address that was entered here.` : '';
  });
</script>

<div class="field">
  <div class="flex flex-wrap items-baseline justify-between gap-x-2">
    <label for={id}>{label}</label><code class="hint">{name}</code>
  </div>
  <div class="flex items-center gap-2">
    {@render control({ id, name, class: 'input', 'aria-describedby': `${id}-origin` })}
    {#if state.source === 'stored' || state.stale}
      <ActionButton
        label="Remove"
        subject={label}
        work={() => call('PATCH', '/api/admin/settings', { [name]: null })}
      />
    {/if}
  </div>
  <p id="{id}-origin" class={['wrap-anywhere empty:hidden', state.stale ? 'field-error' : 'hint']}>
    {origin}
  </p>
</div>
