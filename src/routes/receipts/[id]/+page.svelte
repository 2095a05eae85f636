<script lang="ts">
  import { clip } from '#core/text/describe.ts';
  import { Action } from '#lib/page/action.svelte.ts';
  import { runLink, withQuery } from '#lib/page/links.ts';
  import Actions from '#lib/receipt/Actions.svelte';
  import ReceiptView from '#lib/receipt/ReceiptView.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { receipt, signature, list, header } = $derived(data);
  const { run, url } = $derived(header);
  const id = $derived(run.id);
  const title = $derived(`${receipt.verdict}: ${run.title}`);
  const description = $derived(clip(receipt.message, 300));
  const back = $derived(list ? withQuery(`/${list.place.via}`, { ...list.place, via: '' }) : undefined);

  const action = new Action();
  let replaying = $state.raw<{ id: string; module: typeof import('#lib/run/Replay.svelte') }>();
  const play = (): Promise<void> =>
    action.run(async () => (replaying = { id, module: await import('#lib/run/Replay.svelte') }));
</script>

<svelte:head>
  <title>{title} · Molt</title>
  <link rel="canonical" href={url} />
  <meta name="description" content={description} />
  <meta property="og:site_name" content="Molt" />
  <meta property="og:type" content="article" />
  <meta property="og:title" content={title} />
  <meta property="og:description" content={description} />
  <meta property="og:url" content={url} />
  <meta name="twitter:card" content="summary" />
</svelte:head>

{#if list}
  <nav aria-label="List" class="-mt-2 mb-3 flex gap-4 text-sm">
    <a class="link mr-auto" href={back}>Back to {list.place.via === 'triage' ? 'triage' : 'the gallery'}</a>
    {#each [{ label: 'Previous', to: list.newer }, { label: 'Next', to: list.older }] as { label, to } (label)}
      {#if to}
        <a class="link" href={runLink(to, list.place)} data-sveltekit-reset="false">{label}</a>
      {:else}
        <span class="text-muted">{label}</span>
      {/if}
    {/each}
  </nav>
{/if}

{#key id}
  <ReceiptView {run} {receipt} {signature}>
    {#snippet actions()}
      <Actions {...header} onward={list?.older ? runLink(list.older, list.place) : back} />
    {/snippet}
    {#snippet replay()}
      {#if run.kind !== 'code'}
        <section>
          <h2 class="heading">Replay</h2>
          {#if replaying?.id === id}
            <replaying.module.default {id} />
          {:else}
            <div class="panel flex flex-wrap items-center gap-3 px-4 py-3 text-sm">
              <button class="button" aria-disabled={action.busy} onclick={play}>Replay the run</button>
              <span class="text-muted">
                {action.problem || 'Step through its recorded events. Nothing runs again.'}
              </span>
            </div>
          {/if}
        </section>
      {/if}
    {/snippet}
  </ReceiptView>
{/key}
