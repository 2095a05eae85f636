<script lang="ts">
  import { onMount } from 'svelte';
  import { showDuration } from '#core/text/figures.ts';
  import Facts from '#lib/components/Facts.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call } from '#lib/page/api.ts';
  import { showCost, showTokens } from '#core/text/usage.ts';
  import Ruling from '#lib/receipt/Ruling.svelte';
  import { Feed } from './feed.svelte.ts';
  import RunView from './RunView.svelte';

  /** It follows the run that it starts with: wrap it in `{#key id}` if that can change. */
  let { id, canCancel, onEnd }: { id: string; canCancel: boolean; onEnd?: () => unknown } = $props();

  const feed = new Feed();
  const action = new Action();
  let now = $state(0);

  const { events, connection } = $derived(feed);
  const started = $derived(events.find((event) => event.type === 'started'));
  const ending = $derived(events.findLast((event) => event.type === 'verdict'));
  const usage = $derived(events.findLast((event) => event.type === 'usage')?.usage);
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
          Tokens: usage && showTokens(usage),
          Cost: usage && showCost(usage),
        }}
      />
    {/if}
    {#if ending}
      <a href="/receipts/{id}" class="button button-primary sm:ml-auto">Open the receipt</a>
    {:else if canCancel}
      <button
        class="button button-danger sm:ml-auto"
        aria-disabled={action.busy}
        onclick={() => action.run(() => call('POST', `/api/runs/${id}/cancel`))}
      >
        Cancel
      </button>
    {/if}
  </div>
  <Problem text={action.problem} />
  {#if connection === 'lost'}
    <p class="notice" role="alert">
      The connection is lost. The run goes on without this page: reload it to catch up.
    </p>
  {/if}
  <noscript><p class="notice">Watching a run needs JavaScript. Its receipt does not.</p></noscript>
  {#if ending}<Ruling {ending} />{/if}
  <RunView {events} />
</div>
