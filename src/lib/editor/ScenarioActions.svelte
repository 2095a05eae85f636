<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import { request } from '#client/http.ts';
  import { startHeal } from '#client/runs.ts';
  import { messageOf } from '#core/errors.ts';
  import { versionedName } from '#core/saved-scenario.ts';
  import RunDialog from './RunDialog.svelte';

  interface Props {
    name: string;
    version: number | null;
    archived: boolean;
    /** Whether the editor should open this version even when there is a newer one. */
    pinned?: boolean;
    small?: boolean;
  }
  let { name, version, archived, pinned = false, small = false }: Props = $props();

  const HERE = { baseUrl: '' };
  let running = $state(false);
  let problem = $state('');
  const exact = $derived(versionedName(name, version));
  const button = $derived(['button', small && 'button-small']);

  async function toggle(): Promise<void> {
    try {
      await request(HERE, 'PATCH', `/api/scenarios/${name}`, { archived: !archived });
      await refreshAll();
    } catch (error) {
      problem = messageOf(error);
    }
  }
</script>

{#if version !== null}
  {const verb = $derived(archived ? 'Restore' : 'Archive')}
  <button class={button} aria-label="{verb} {name}" onclick={toggle}>{verb}</button>
{/if}
<a class={button} aria-label="Edit {name}" href="/editor?name={pinned || archived ? exact : name}">Edit</a>
<button class={[button, !small && 'button-primary']} aria-label="Run {name}" onclick={() => (running = true)}>
  Run…
</button>
{#if problem}<p class="field-error w-full" role="alert">{problem}</p>{/if}

<RunDialog
  bind:open={running}
  title="Run {name}{version ? `, version ${version}` : ''}"
  start={(options) => startHeal(HERE, { ...options, scenario: exact })}
/>
