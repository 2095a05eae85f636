<script lang="ts">
  import { onMount } from 'svelte';
  import { plural } from '#core/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import type { LiveRuns } from '#db/dashboard.ts';
  import { call } from '#lib/components/action.svelte.ts';
  import ActionButton from '#lib/admin/ActionButton.svelte';
  import { showCount } from '#lib/admin/format.ts';
  import { showTime } from '#lib/components/format.ts';
  import Row from '#lib/admin/Row.svelte';
  import Section from '#lib/admin/Section.svelte';
  import type { PageProps } from './$types';

  const POLL_MS = 2_000;

  let { data }: PageProps = $props();
  let queue = $derived(data.queue);
  let problem = $state('');

  const cancel = (id: string): Promise<unknown> => call('POST', `/api/runs/${id}/cancel`);

  async function cancelWaiting(): Promise<void> {
    for (const { id } of queue.queued.runs.toReversed()) await cancel(id);
  }

  // Loading the page's data again would swap it for an error page whenever the server restarts.
  async function poll(): Promise<void> {
    if (document.hidden) return;
    try {
      queue = await call('GET', '/api/admin/queue');
      problem = '';
    } catch (error) {
      problem = messageOf(error);
    }
  }

  onMount(() => {
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  });
</script>

<svelte:head><title>Queue · Admin · Molt</title></svelte:head>

{#snippet list({ count, runs }: LiveRuns, empty: string)}
  <ul>
    {#each runs as { id, title, kind, agent, model, owner, createdAt } (id)}
      <Row
        name={title}
        href="/runs/{id}"
        tag={kind}
        detail={[`${agent}, ${model ?? 'no model'}`, owner, showTime(createdAt)].filter(Boolean).join(' · ')}
      >
        <ActionButton label="Cancel" subject={title} work={() => cancel(id)} />
      </Row>
    {:else}
      <li class="empty">{empty}</li>
    {/each}
  </ul>
  {#if count > runs.length}<p class="hint border-line border-t px-4 py-2.5">
      And {showCount(count - runs.length)} more.
    </p>{/if}
{/snippet}

<div class="flex flex-wrap items-center justify-between gap-3">
  <div>
    <h1 class="title">Queue</h1>
    <p class="text-muted mt-1 text-sm">
      Up to {plural(queue.concurrency, 'run')} at once, in order of arrival.
      <a class="link" href="/admin/limits">Change that</a>.
    </p>
  </div>
  {#if queue.queued.runs.length > 1}
    <ActionButton
      label="Cancel the waiting runs"
      warning="The {queue.queued.runs.length} waiting runs on this page end as ERROR cancelled."
      work={cancelWaiting}
    />
  {/if}
</div>
{#if problem}<p class="notice" role="alert">This list may be out of date. {problem}</p>{/if}
<div class="grid items-start gap-4 lg:grid-cols-2">
  <Section title="Running ({showCount(queue.running.count)})" flush>
    {@render list(queue.running, 'Nothing is running.')}
  </Section>
  <Section title="Waiting ({showCount(queue.queued.count)})" flush>
    {@render list(queue.queued, 'Nothing is waiting.')}
  </Section>
</div>
