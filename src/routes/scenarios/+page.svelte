<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { versionedName } from '#core/scenario/saved.ts';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Pager from '#lib/components/Pager.svelte';
  import ScenarioActions from '#lib/editor/ScenarioActions.svelte';
  import { withQuery } from '#lib/page/links.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { q = '', archived = false } = $derived(data.filter);

  const address = (archived: boolean): string => withQuery('/scenarios', { q, archived });
</script>

<PageHeading title="Scenarios">
  What to build, how to break it and how to judge it.
  {#snippet actions()}
    <a class="button" href="/import">Import</a>
    <a class="button button-primary" href="/editor">New scenario</a>{/snippet}
</PageHeading>

<div class="tabs items-end justify-between gap-y-2">
  <nav class="flex max-sm:order-last" aria-label="Scenarios">
    <a class="tab" href={address(false)} aria-current={archived ? undefined : 'page'}>In use</a>
    <a class="tab" href={address(true)} aria-current={archived ? 'page' : undefined}> Archived </a>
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
        <ScenarioActions {name} {version} {archived} archivable={data.archivable.includes(name)} small />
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

<Pager next={data.next} />
