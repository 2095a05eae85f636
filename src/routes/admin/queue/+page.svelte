<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { showCount } from '#core/text/figures.ts';
  import type { LiveRuns } from '#db/dashboard.ts';
  import Row from '#lib/admin/Row.svelte';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import { KIND_NAMES, showTime } from '#lib/page/format.ts';
  import { poll, POLL_MS } from '#lib/page/poll.svelte.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let queue = $derived(data.queue);

  const cancel = (id: string): Promise<unknown> => call('POST', `/api/runs/${id}/cancel`);

  async function cancelWaiting(): Promise<void> {
    for (const { id } of queue.queued.runs.toReversed()) await cancel(id);
  }

  // Loading the page's data again would swap it for an error page whenever the server restarts.
  const polling = poll(
    () => POLL_MS,
    async () => (queue = await call('GET', '/api/admin/queue')),
  );
</script>

{#snippet list({ count, runs }: LiveRuns, empty: string)}
  <ul>
    {#each runs as { id, title, kind, contender, owner, createdAt } (id)}
      <Row
        name={title}
        href="/runs/{id}"
        tag={KIND_NAMES[kind]}
        detail={[contender, owner, showTime(createdAt)].filter(Boolean).join(' · ')}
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

<PageHeading title="Queue" within="Admin">
  Up to {plural(queue.concurrency, 'run')} at once, in order of arrival.
  <a class="link" href="/admin/limits">Change that</a>.
  {#snippet actions()}{#if queue.queued.runs.length > 1}
      <ActionButton
        label="Cancel the waiting runs"
        warning="The {queue.queued.runs.length} waiting runs on this page end as ERROR cancelled."
        work={cancelWaiting}
      />{/if}{/snippet}
</PageHeading>
{#if polling.problem}<p class="notice" role="alert">This list may be out of date. {polling.problem}</p>{/if}
<div class="grid items-start gap-4 lg:grid-cols-2">
  <Section title="Running ({showCount(queue.running.count)})" flush>
    {@render list(queue.running, 'Nothing is running.')}
  </Section>
  <Section title="Waiting ({showCount(queue.queued.count)})" flush>
    {@render list(queue.queued, 'Nothing is waiting.')}
  </Section>
</div>
