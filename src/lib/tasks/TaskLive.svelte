<script lang="ts">
  import type { RunEvent } from '#core/receipt/events.ts';
  import Commands from './Commands.svelte';
  import RepoCard from './RepoCard.svelte';
  import Sequel from './Sequel.svelte';

  let { events }: { events: RunEvent[] } = $props();

  const repos = $derived(
    new Map(events.flatMap((event) => (event.type === 'repo' ? [[event.repo.dir, event.repo]] : []))),
  );
  const commands = $derived(events.flatMap((event) => (event.type === 'command' ? event.command : [])));
  const next = $derived(events.find((event) => event.type === 'next')?.next);
</script>

{#if next}<Sequel {next} />{/if}
{#each repos as [dir, repo] (dir)}
  <RepoCard {repo} />
{:else}
  <p class="panel empty">
    {events.at(-1)?.type === 'verdict'
      ? 'No repository was cloned.'
      : 'Each repository appears here once it is cloned.'}
  </p>
{/each}
{#if commands.length > 0}<Commands {commands} />{/if}
