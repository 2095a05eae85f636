<script lang="ts">
  import { onMount } from 'svelte';
  import { watchRun } from '#client/watch.ts';
  import type { RunEvent } from '#core/events.ts';
  import Phases from '#lib/components/Phases.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let events = $state<RunEvent[]>([]);
  let connected = $state(true);
  let terminal = $state.raw<typeof import('#lib/components/Terminal.svelte')>();

  const ending = $derived(events.find((event) => event.type === 'verdict'));
  const states = $derived(
    Object.fromEntries(events.filter((event) => event.type === 'phase').map((event) => [event.phase, event])),
  );

  onMount(() => {
    const leaving = new AbortController();
    void import('#lib/components/Terminal.svelte').then((module) => (terminal = module));
    void watchRun(location.origin, data.run.id, {
      connect: (url) => new WebSocket(url),
      signal: leaving.signal,
      onEvent(event) {
        connected = true;
        events.push(event);
      },
      retry() {
        connected = false;
        return true;
      },
    });
    return () => leaving.abort();
  });
</script>

<svelte:head><title>{data.run.title} · run · Molt</title></svelte:head>

<div class="flex flex-wrap items-center gap-3">
  <h1 class="font-mono text-2xl font-semibold">{data.run.title}</h1>
  <VerdictBadge verdict={ending?.verdict ?? null} pending={connected ? 'running' : 'reconnecting'} />
  <span class="text-muted text-sm">{data.run.agent}, {data.run.model ?? 'no model'}</span>
  {#if ending}<a href="/receipts/{data.run.id}" class="button button-primary ml-auto">
      Open the receipt
    </a>{/if}
</div>
<Phases {states} />
<div class="h-[60vh] rounded-lg bg-[#101214] p-3">
  {#if terminal}<terminal.default {events} />{/if}
</div>
<p role="status" class="wrap-anywhere">{ending?.message}</p>
