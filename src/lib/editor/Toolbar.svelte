<script lang="ts">
  import { goto } from '$app/navigation';
  import { messageOf, Refusal } from '#core/errors.ts';
  import type { ScenarioDetail } from '#core/scenario/saved.ts';
  import { parseScenarioFile } from '#core/scenario/file.ts';
  import type { Scenario } from '#core/scenario/scenario.ts';
  import Dialog from '#lib/components/Dialog.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import { download } from '#lib/page/files.ts';
  import { shortcuts } from '#lib/page/keyboard.ts';
  import Conflict from './Conflict.svelte';
  import FileButton from './FileButton.svelte';
  import { originOf } from './origin.ts';
  import RunDialog from './RunDialog.svelte';
  import type { Session } from './session.svelte.ts';

  let { session, signedOut, bundled }: { session: Session; signedOut: boolean; bundled: string[] } = $props();

  let busy = $state(false);
  let shadowing = $state(false);
  let running = $state(false);
  let failure = $state.raw<{ error: unknown; fingerprint: string }>();
  let conflict = $state.raw<{ theirs: ScenarioDetail; mine: Scenario }>();
  let replacing = $state.raw<{ title: string; act(): void }>();

  const { origin, basis } = $derived(session);
  const expired = $derived(signedOut || (failure?.error instanceof Refusal && failure.error.status === 401));
  const status = $derived.by(() => {
    const { version, newest } = session.dirty ? basis : origin;
    if (version)
      return session.dirty
        ? `Unsaved changes to version ${version}`
        : `Saved as version ${version}${version < newest ? ` of ${newest}` : ''}`;
    if (basis.name)
      return session.dirty
        ? 'Unsaved changes to a bundled scenario'
        : 'Bundled with Molt. Saving makes it your own';
    return 'Not saved yet';
  });

  const fail = (error: unknown): void => void (failure = { error, fingerprint: session.fingerprint });
  const follow = (): Promise<void> =>
    goto(`/editor?${session.origin.query}`, { replace: true, reset: false });

  async function attempt(act: () => void | Promise<void>): Promise<void> {
    if (busy) return;
    [busy, failure] = [true, undefined];
    try {
      await act();
    } catch (error) {
      fail(error);
    } finally {
      busy = false;
    }
  }

  const save = (over?: number): Promise<void> =>
    attempt(async () => {
      const { name } = session.scenario();
      const asks = !shadowing && over === undefined && name !== basis.name && bundled.includes(name);
      [shadowing, conflict] = [asks, undefined];
      if (asks) return;
      try {
        await session.save(over);
      } catch (error) {
        if (!(error instanceof Refusal) || error.status !== 409) throw error;
        const theirs = await session.theirs();
        conflict = { theirs, mine: session.scenario() };
        return;
      }
      await follow();
    });

  const run = (): Promise<void> =>
    attempt(() => {
      session.scenario();
      running = true;
    });

  const exportFile = (): Promise<void> =>
    attempt(() => {
      // An unfinished scenario can be exported, but not with cells left out.
      if (session.unreadable.length > 0) session.scenario();
      download(`${session.draft.name.trim() || 'scenario'}.yaml`, session.yaml);
    });

  function replace(title: string, act: () => void): void {
    failure = undefined;
    if (session.dirty) replacing = { title, act };
    else act();
  }

  function importFile(name: string, text: string): void {
    const scenario = parseScenarioFile(text, name);
    replace(`Replace your draft with ${name}?`, () => {
      session.replaceWith(scenario);
      session.applyYaml();
    });
  }

  function takeTheirs(theirs: ScenarioDetail): void {
    session.discard(originOf(theirs));
    conflict = undefined;
    void follow();
  }
</script>

<svelte:window onkeydown={shortcuts({ s: save, Enter: run })} />

<PageHeading title={session.draft.name.trim() || 'New scenario'} within="Editor">
  <span role="status">{status}</span>
  {#if origin.run}· <a class="link" href="/receipts/{origin.run}">Forked from a receipt</a>{/if}
  {#if basis.name}· <a class="link" href="/scenarios/{basis.name}">Versions and runs</a>{/if}
  {#if session.dirty}
    · <button class="link" onclick={() => replace('Discard your changes?', () => session.discard())}>
      Discard changes
    </button>
  {/if}
  {#snippet actions()}
    <FileButton label="Import" accept=".yaml,.yml,.json" onfile={importFile} onerror={fail} />
    <button class="button" onclick={exportFile}>Export</button>
    <button class="button" title="Ctrl+Enter" onclick={run}>Run…</button>
    <button class="button button-primary" title="Ctrl+S" onclick={() => save()}>Save</button>{/snippet}
</PageHeading>

{#if expired}
  <p class="notice whitespace-normal" role="alert">
    Your sign-in has expired. {session.kept ? 'Your draft is kept in this browser.' : ''}
    <a class="underline" href="/sign-in?next={encodeURIComponent(`/editor?${origin.query}`)}">
      Sign in again
    </a>
  </p>
{:else if failure?.fingerprint === session.fingerprint}
  <p class="notice notice-bad" role="alert">{messageOf(failure.error)}</p>
{/if}
{#if !session.kept}<p class="notice" role="alert">
    This browser has no room to keep your draft. Save or export it before you leave.
  </p>{/if}
{#if session.restored && session.dirty}<p class="notice notice-good">Your unsaved draft was restored.</p>{/if}
{#if session.waiting && !session.dirty}
  <p class="notice whitespace-normal">
    You also have an earlier unsaved draft of this scenario.
    <button class="cursor-pointer underline" onclick={() => session.restore()}>Open that draft</button>
  </p>
{/if}
{#if origin.archived}<p class="notice">
    This scenario is archived. Its owner or an admin restores it by saving.
  </p>{/if}

<Dialog bind:open={shadowing} title="A bundled scenario is named {session.draft.name}">
  <p>
    Yours would take its place for everyone, until it is archived. To keep both, close this and change the
    name.
  </p>
  {#snippet actions()}
    <button class="button button-primary" onclick={() => save()}>Save in its place</button>
  {/snippet}
</Dialog>

<RunDialog bind:open={running} title="Run {session.draft.name}" scenario={() => session.toRun()}>
  <p class="text-muted">
    {session.savedAs
      ? `The receipt will name version ${origin.version}.`
      : 'This is not a saved version, so the receipt will name none.'}
  </p>
</RunDialog>

{#if conflict}
  {const { theirs } = $derived(conflict)}
  <Conflict
    {...conflict}
    onclose={() => (conflict = undefined)}
    ontheirs={() => takeTheirs(theirs)}
    onmine={save}
  />
{/if}

{#if replacing}
  <Dialog bind:open={() => true, () => (replacing = undefined)} title={replacing.title}>
    <p>What you have not saved will be lost.</p>
    {#snippet actions()}
      <button
        class="button button-danger"
        onclick={() => {
          replacing?.act();
          replacing = undefined;
        }}
      >
        Discard my changes
      </button>
    {/snippet}
  </Dialog>
{/if}
