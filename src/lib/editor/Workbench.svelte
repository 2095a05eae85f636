<script lang="ts">
  import { beforeNavigate } from '$app/navigation';
  import { Tabs } from 'bits-ui';
  import { tick, untrack } from 'svelte';
  import Feedback from './Feedback.svelte';
  import { LiveCheck } from './live-check.svelte.ts';
  import ScenarioForm from './ScenarioForm.svelte';
  import type { Session } from './session.svelte.ts';
  import Toolbar from './Toolbar.svelte';
  import YamlView from './YamlView.svelte';

  const props: { session: Session; bundled: string[] } = $props();

  const STORE_AFTER_MS = 250;
  // The page makes a new workbench for each session.
  const session = untrack(() => props.session);
  session.restore();
  const live = new LiveCheck(session);
  let view = $state(session.draft.yaml === null ? 'form' : 'yaml');
  let form = $state<ScenarioForm>();

  $effect(() => {
    void [session.fingerprint, session.dirty];
    const timer = setTimeout(() => session.store(), STORE_AFTER_MS);
    return () => clearTimeout(timer);
  });

  beforeNavigate(({ cancel, willUnload, to }) => {
    session.store();
    if (session.kept || to?.url.search === `?${session.origin.query}`) return;
    if (willUnload || !confirm('Leave, and lose your unsaved changes?')) cancel();
  });

  function show(next: string): void {
    session.applyYaml();
    view = next;
  }

  async function showLine(line: number): Promise<void> {
    show('form');
    await tick();
    form?.goToLine(line);
  }

  function dropYaml(): void {
    session.draft.yaml = null;
    session.applyYaml();
  }
</script>

<svelte:window onpagehide={() => session.store()} />

<div class="space-y-4 **:placeholder:italic">
  <Toolbar {session} bundled={props.bundled} signedOut={live.failure?.status === 401} />

  <div class="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_25rem]">
    <Tabs.Root bind:value={() => view, show} class="min-w-0 space-y-4">
      <div class="tabs items-center">
        <Tabs.List aria-label="View">
          <Tabs.Trigger value="form" class="tab">Form</Tabs.Trigger>
          <Tabs.Trigger value="yaml" class="tab">YAML</Tabs.Trigger>
        </Tabs.List>
        <a class="link ml-auto text-sm" href="/docs/scenarios" target="_blank">How scenarios work</a>
      </div>
      <Tabs.Content value="form" class="space-y-4" tabindex={-1}>
        {#if view === 'form' && session.draft.yaml === null}
          <ScenarioForm bind:this={form} {session} {live} />
        {:else if view === 'form'}
          <p class="notice">Your YAML has problems, so the form cannot show it yet.</p>
          <button class="button button-primary" onclick={() => show('yaml')}>Correct the YAML</button>
          <button class="button" onclick={dropYaml}>Go back to its last valid state</button>
        {/if}
      </Tabs.Content>
      <Tabs.Content value="yaml" class="space-y-3" tabindex={-1}>
        {#if view === 'yaml'}<YamlView {session} />{/if}
      </Tabs.Content>
    </Tabs.Root>

    <aside
      class="min-w-0 space-y-4 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto"
      aria-label="Feedback"
    >
      <Feedback {session} {live} onsurvivor={showLine} />
      {#if !session.origin.scenario && session.draft.reference === ''}
        <section class="panel" aria-labelledby="examples">
          <h2 id="examples" class="panel-heading">Or start from an example</h2>
          <div class="flex flex-wrap gap-2 p-4">
            {#each props.bundled as name (name)}
              <a class="button button-small font-mono" href="/editor?name={name}">{name}</a>
            {/each}
          </div>
        </section>
      {/if}
    </aside>
  </div>
</div>
