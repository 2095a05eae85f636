<script lang="ts">
  import { plural } from '#core/describe.ts';
  import { versionedName } from '#core/saved-scenario.ts';
  import ScenarioActions from '#lib/editor/ScenarioActions.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { q = '', archived = false, cursor } = $derived(data.filter);

  function address(change: { archived?: boolean; cursor?: string }): string {
    const query = Object.entries({ q, archived, ...change }).filter(([, value]) => value);
    return `/scenarios?${query.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join('&')}`;
  }
</script>

<svelte:head><title>Scenarios · Molt</title></svelte:head>

<div class="flex flex-wrap items-center gap-2">
  <div class="mr-auto">
    <h1 class="title">Scenarios</h1>
    <p class="text-muted text-sm">What to build, how to break it and how to judge it.</p>
  </div>
  <a class="button" href="/import">Import</a>
  <a class="button button-primary" href="/editor">New scenario</a>
</div>

<div class="tabs items-end justify-between gap-y-2">
  <nav class="flex max-sm:order-last" aria-label="Scenarios">
    <a class="tab" href={address({ archived: false })} aria-current={archived ? undefined : 'page'}>In use</a>
    <a class="tab" href={address({ archived: true })} aria-current={archived ? 'page' : undefined}>
      Archived
    </a>
  </nav>
  <form class="flex gap-2 max-sm:w-full sm:mb-2" role="search">
    {#if archived}<input type="hidden" name="archived" value="true" />{/if}
    <input
      class="input sm:w-64"
      type="search"
      name="q"
      value={q}
      maxlength="200"
      aria-label="Search scenarios"
      placeholder="Name or prompt"
    />
    <button class="button">Search</button>
  </form>
</div>

<ul class="panel divide-line divide-y">
  {#each data.scenarios as { name, version, prompt, fixtures, savedAt } (name)}
    <li class="flex flex-wrap items-center gap-x-6 gap-y-2 px-4 py-3">
      <div class="min-w-0 flex-1 basis-72">
        <p class="flex flex-wrap items-center gap-x-2">
          <a
            class="link font-mono font-semibold wrap-anywhere"
            href="/scenarios/{archived ? versionedName(name, version) : name}"
          >
            {name}
          </a>
          <span class="tag">{version ? `version ${version}` : 'bundled'}</span>
          <span class="hint">
            {plural(fixtures, 'fixture')}{savedAt && `, saved ${savedAt.slice(0, 10)}`}
          </span>
        </p>
        <p class="text-muted mt-0.5 line-clamp-2 text-sm wrap-anywhere sm:line-clamp-1">{prompt}</p>
      </div>
      <div class="flex flex-wrap justify-end gap-2 sm:w-48">
        <ScenarioActions {name} {version} {archived} small />
      </div>
    </li>
  {:else}
    <li class="empty">
      {q
        ? `No scenario matches “${q}”.`
        : archived
          ? 'Nothing is archived. An archived scenario keeps its versions and runs.'
          : 'No more scenarios.'}
    </li>
  {/each}
</ul>

{#if cursor || data.next}
  <nav class="flex justify-end gap-2" aria-label="Pages">
    {#if cursor}<a class="button" href={address({})}>First page</a>{/if}
    {#if data.next}<a class="button" href={address({ cursor: data.next })}>Next page</a>{/if}
  </nav>
{/if}
