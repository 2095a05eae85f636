<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { choosesHidden } from '#core/scenario/hidden.ts';
  import { versionedName } from '#core/scenario/saved.ts';
  import Code from '#lib/components/Code.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import ScenarioActions from '#lib/editor/ScenarioActions.svelte';
  import ScenarioDiff from '#lib/editor/ScenarioDiff.svelte';
  import RecentRuns from '#lib/gallery/RecentRuns.svelte';
  import { showFixture, showTime } from '#lib/page/format.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const FIXTURES_SHOWN = 50;
  const { name, version, versions, scenario, archived, older, runs } = $derived(data);
  const newest = $derived(versions[0]?.version);
</script>

<PageHeading title={name} within="Scenarios" mono>
  {version ? `Version ${version} of ${newest}` : 'Bundled with Molt'} · Fault: {typeof scenario.fault ===
  'string'
    ? scenario.fault
    : 'given'} ·
  {plural(scenario.attempts, 'attempt')}
  {#snippet actions()}
    <a class="button" href="/api/scenarios/{versionedName(name, version)}?format=yaml" download>Export</a>
    <ScenarioActions
      {name}
      {version}
      {archived}
      archivable={data.archivable}
      pinned={version !== newest}
    />{/snippet}
</PageHeading>

{#if archived}<p class="notice">This scenario is archived. Its versions and runs are kept.</p>{/if}

<div class="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_25rem]">
  <div class="min-w-0 space-y-4">
    {#if older}
      <section class="panel overflow-hidden" aria-labelledby="changes">
        <div class="panel-heading flex flex-wrap items-center justify-between gap-2">
          <h2 id="changes">Changes from version {older.version}</h2>
          {#if versions.length > 2}
            <form class="flex gap-2">
              <select
                name="against"
                class="input min-h-0 py-0.5 text-xs"
                aria-label="Version to compare with"
                value={older.version}
              >
                {#each versions.filter((other) => other.version !== version) as other (other.version)}
                  <option value={other.version}>Version {other.version}</option>
                {/each}
              </select>
              <button class="button button-small">Compare</button>
            </form>
          {/if}
        </div>
        <ScenarioDiff before={older.scenario} after={scenario} />
      </section>
    {/if}
    <Section title="Prompt"><p class="wrap-anywhere whitespace-pre-wrap">{scenario.prompt}</p></Section>
    <Section title="Reference" flush>
      {#if scenario.reference}<Code source={scenario.reference} />{:else}<p class="empty">
          None, so a model has to build the function.
        </p>{/if}
    </Section>
    <section class="panel" aria-labelledby="fixtures">
      <h2 id="fixtures" class="panel-heading">
        {plural(scenario.fixtures.length, 'fixture')}
        {#if scenario.fixtures.length > 2 && !choosesHidden(scenario.fixtures)}<span class="hint ml-1">
            Every third is hidden.
          </span>{/if}
      </h2>
      <ul class="divide-line divide-y">
        {#each scenario.fixtures.slice(0, FIXTURES_SHOWN) as fixture, index (index)}
          <li class="flex items-start justify-between gap-3 px-4 py-1.5">
            <span class="mono">
              {showFixture(scenario.export, fixture)}
            </span>
            {#if fixture.hidden}<span class="tag">hidden</span>{/if}
          </li>
        {/each}
        {#if scenario.fixtures.length > FIXTURES_SHOWN}<li class="hint px-4 py-2">
            The editor and the export have the rest.
          </li>{/if}
      </ul>
    </section>
  </div>

  <div class="min-w-0 space-y-4">
    <section class="panel overflow-hidden" aria-labelledby="versions">
      <h2 id="versions" class="panel-heading">Versions</h2>
      <ul class="divide-line max-h-80 divide-y overflow-y-auto">
        {#each versions as other (other.version)}
          <li>
            <a
              class="hover:bg-sunken aria-[current=page]:bg-accent-soft flex items-baseline gap-2 px-4 py-2 text-sm -outline-offset-2"
              href="/scenarios/{versionedName(name, other.version)}"
              aria-current={other.version === version ? 'page' : undefined}
            >
              <span class="shrink-0 font-medium">Version {other.version}</span>
              <span class="hint truncate">{other.author}</span>
              <span class="hint ml-auto shrink-0">{showTime(other.savedAt)}</span>
            </a>
          </li>
        {:else}
          <li class="empty">Edit and save it to make version 1.</li>
        {/each}
      </ul>
    </section>
    <RecentRuns noun="runs" {runs} filter={{ kind: 'heal', scenario: name }} />
  </div>
</div>
