<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import { versionedName } from '#core/scenario/saved.ts';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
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

  const action = new Action();
  let running = $state(false);
  const exact = $derived(versionedName(name, version));
  const button = $derived(['button', small && 'button-small']);

  async function toggle(): Promise<void> {
    await call('PATCH', `/api/scenarios/${name}`, { archived: !archived });
    await refreshAll();
  }
</script>

{#if version !== null}
  {const verb = $derived(archived ? 'Restore' : 'Archive')}
  <button
    class={button}
    aria-label="{verb} {name}"
    aria-disabled={action.busy}
    onclick={() => action.run(toggle)}
  >
    {verb}
  </button>
{/if}
<a class={button} aria-label="Edit {name}" href="/editor?name={pinned || archived ? exact : name}">Edit</a>
<button
  class={[button, !small && 'button-primary']}
  aria-label="Run {name}"
  aria-disabled={action.busy}
  onclick={() => (running = true)}
>
  Run…
</button>
{#if action.problem}<p class="field-error w-full" role="alert">{action.problem}</p>{/if}

<RunDialog
  bind:open={running}
  title="Run {name}{version ? `, version ${version}` : ''}"
  scenario={() => exact}
/>
