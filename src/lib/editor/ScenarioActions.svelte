<script lang="ts">
  import { versionedName } from '#core/scenario/saved.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import { call } from '#lib/page/api.ts';
  import RunDialog from './RunDialog.svelte';

  interface Props {
    name: string;
    version: number | null;
    archived: boolean;
    /** Whether the viewer may archive or restore it. */
    archivable: boolean;
    /** Whether the editor should open this version even when there is a newer one. */
    pinned?: boolean;
    small?: boolean;
  }
  let { name, version, archived, archivable, pinned = false, small = false }: Props = $props();

  let running = $state(false);
  const exact = $derived(versionedName(name, version));
  const button = $derived(['button', small && 'button-small']);
</script>

{#if version !== null && archivable}
  <ActionButton
    label={archived ? 'Restore' : 'Archive'}
    subject={name}
    warning={archived
      ? 'It returns to the list, and everyone can run it by its name again.'
      : 'It leaves the list for everyone, and can then be run only by version. Its versions and runs are kept.'}
    {small}
    work={() => call('PATCH', `/api/scenarios/${name}`, { archived: !archived })}
  />
{/if}
<a class={button} aria-label="Edit {name}" href="/editor?name={pinned || archived ? exact : name}">Edit</a>
<button class={[button, !small && 'button-primary']} aria-label="Run {name}" onclick={() => (running = true)}>
  Run…
</button>

<RunDialog
  bind:open={running}
  title="Run {name}{version ? `, version ${version}` : ''}"
  scenario={() => exact}
/>
