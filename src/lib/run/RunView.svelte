<script lang="ts">
  import { Tabs } from 'bits-ui';
  import { onMount } from 'svelte';
  import type { RunEvent } from '#core/receipt/events.ts';
  import Code from '#lib/components/Code.svelte';
  import Phases from '#lib/components/Phases.svelte';
  import Changes from '#lib/receipt/Changes.svelte';
  import TaskLive from '#lib/tasks/TaskLive.svelte';
  import EventLog from './EventLog.svelte';

  /** A run as it stood after these events. */
  let { events }: { events: RunEvent[] } = $props();

  let tab = $state('terminal');
  let terminal = $state.raw<typeof import('./Terminal.svelte')>();
  onMount(async () => (terminal = await import('./Terminal.svelte')));

  const kind = $derived(events.find((event) => event.type === 'started')?.kind);
  const checked = $derived(events.filter((event) => event.type === 'check'));
  const injected = $derived(events.findLast((event) => event.type === 'fault'));
  const source = $derived(
    checked.at(-1)?.check.phase === 'build' ? injected?.after : checked.at(-1)?.check.source,
  );
  const ended = $derived(events.at(-1)?.type === 'verdict');
</script>

{#if kind}<Phases {kind} steps={events.filter((event) => event.type === 'phase')} />{/if}
<div class="grid items-start gap-4 lg:grid-cols-2">
  <div class="grid min-w-0 gap-4">
    {#if kind === 'repo'}
      <TaskLive {events} />
    {:else if injected || checked.length > 0}
      <Changes
        brief
        name={checked[0]?.exportName ?? ''}
        injected={injected ?? null}
        checks={checked.map(({ check }) => check)}
        noRepair={ended
          ? 'No repair reached the referee.'
          : 'The repair appears here once the agent hands it in.'}
      />
      {#if injected && source}
        <section class="panel min-w-0">
          <h2 class="panel-heading">Current source</h2>
          <Code {source} />
        </section>
      {/if}
    {:else}
      <p class="panel empty">
        {ended ? 'No code reached the referee.' : 'The code appears here once the referee has checked it.'}
      </p>
    {/if}
  </div>
  <Tabs.Root bind:value={tab} class="panel min-w-0 lg:sticky lg:top-4">
    <Tabs.List class="tabs px-1" aria-label="Output">
      <Tabs.Trigger class="tab" value="terminal">Terminal</Tabs.Trigger>
      <Tabs.Trigger class="tab" value="events">Event log</Tabs.Trigger>
    </Tabs.List>
    <Tabs.Content
      value="terminal"
      tabindex={-1}
      class="outline-accent h-[62vh] min-h-80 overflow-hidden rounded-b-lg bg-[#101214] p-3 has-focus-visible:outline-2"
    >
      {#if terminal}<terminal.default {events} />{/if}
    </Tabs.Content>
    <Tabs.Content value="events" class="h-[62vh] min-h-80 overflow-y-auto">
      {#if tab === 'events'}<EventLog {events} />{/if}
    </Tabs.Content>
  </Tabs.Root>
</div>
