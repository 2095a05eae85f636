<script lang="ts">
  import { onMount } from 'svelte';
  import { showDuration } from '#core/terminal.ts';
  import Ruling from '#lib/receipt/Ruling.svelte';
  import { Feed } from '#lib/run/feed.svelte.ts';
  import RunView from '#lib/run/RunView.svelte';
  import { Action, call } from './action.svelte.ts';
  import Facts from './Facts.svelte';
  import { showCost, showTokens } from './format.ts';
  import VerdictBadge from './VerdictBadge.svelte';

  /** It follows the run that it starts with: wrap it in `{#key id}` if that can change. */
  let { id, canCancel, onEnd }: { id: string; canCancel: boolean; onEnd?: () => unknown } = $props();

  const feed = new Feed();
  const action = new Action();
  let now = $state(0);

  const { events, connection } = $derived(feed);
  const started = $derived(events.find((event) => event.type === 'started'));
  const ending = $derived(events.findLast((event) => event.type === 'verdict'));
  const usage = $derived(
    events.findLast((event) => event.type === 'usage')?.usage ?? {
      inputTokens: 0,
      outputTokens: 0,
      costUsd: 0,
    },
  );
  const ms = $derived((ending?.at ?? Math.max(now, events.at(-1)?.at ?? 0)) - (started?.at ?? 0));
  const status = $derived(
    connection !== 'open' ? connection : events.some(({ type }) => type === 'phase') ? 'running' : 'queued',
  );

  onMount(() => feed.follow(id));
  $effect(() => {
    if (ending) return void onEnd?.();
    const clock = setInterval(() => (now = Date.now()), 200);
    return () => clearInterval(clock);
  });
</script>

<div class="space-y-4">
  <div class="flex min-h-9 flex-wrap items-center gap-x-4 gap-y-2">
    <span role="status"><VerdictBadge verdict={ending?.verdict ?? null} pending={status} /></span>
    {#if started}
      <Facts
        facts={{
          Agent: started.agent.label,
          Time: showDuration(ms),
          Tokens: showTokens(usage),
          Cost: showCost(usage),
        }}
      />
    {/if}
    {#if ending}
      <a href="/receipts/{id}" class="button button-primary ml-auto">Open the receipt</a>
    {:else if canCancel}
      <button
        class="button button-danger ml-auto"
        aria-disabled={action.busy}
        onclick={() => action.run(() => call('POST', `/api/runs/${id}/cancel`))}
      >
        Cancel
      </button>
    {/if}
  </div>
  {#if action.problem}<p class="notice notice-bad" role="alert">{action.problem}</p>{/if}
  {#if connection === 'lost'}
    <p class="notice" role="alert">
      The connection is lost. The run goes on without this page: reload it to catch up.
    </p>
  {/if}
  <noscript><p class="notice">Watching a run needs JavaScript. Its receipt does not.</p></noscript>
  {#if ending}<Ruling {ending} />{/if}
  <RunView {events} />
</div>
