<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import ConnectModel from '#lib/components/ConnectModel.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import RunRows from '#lib/gallery/RunRows.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { startAndWatch } from '#lib/page/api.ts';
  import { refreshUntilEnded } from '#lib/page/poll.svelte.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const action = new Action();
  const run = (scenario: string): Promise<void> => action.run(() => startAndWatch('/api/runs', { scenario }));
  refreshUntilEnded(() => data.runs);
</script>

<svelte:head><title>Molt</title></svelte:head>

<div class="flex flex-wrap items-end justify-between gap-3">
  <div>
    <h1 class="title">Break a function, and watch it heal</h1>
    <p class="text-muted mt-1 wrap-anywhere">
      Molt injects a fault, the agent repairs it, and a referee that the agent cannot influence gives the
      verdict.
    </p>
    {#if data.agent}
      <p class="text-muted mt-1 text-sm wrap-anywhere">
        Agent: <strong class="text-ink font-medium">{data.agent.label}</strong>.
        {#if !data.agent.model}<ConnectModel />{/if}
      </p>
    {/if}
  </div>
  <a class="button" href="/editor">Write a scenario</a>
</div>

{#each data.notices as notice (notice)}<p class="notice whitespace-normal">
    {notice}
    {#if data.caller?.role === 'admin'}<a class="underline" href="/admin/providers">See the providers</a>{/if}
  </p>{/each}
<Problem text={action.problem} />

<ul class="grid gap-3 sm:grid-cols-2 lg:grid-cols-4" aria-label="Scenarios">
  {#each data.scenarios as { name, prompt, fixtures }, index (name)}
    <li class="panel flex min-w-0 flex-col gap-2 p-4">
      <h2 class="font-mono font-semibold"><a class="hover:underline" href="/scenarios/{name}">{name}</a></h2>
      <p class="text-muted line-clamp-3 text-sm">{prompt}</p>
      <div class="mt-auto flex items-center justify-between pt-1">
        <span class="hint">{plural(fixtures, 'fixture')}</span>
        <button
          class={['button', index === 0 && 'button-primary']}
          aria-label="Run {name}"
          aria-disabled={action.busy}
          onclick={() => run(name)}
        >
          Run
        </button>
      </div>
    </li>
  {/each}
</ul>

<section>
  <div class="flex items-baseline justify-between">
    <h2 class="heading">Recent runs</h2>
    <a class="link text-sm" href="/gallery">All runs</a>
  </div>
  <div class="panel">
    {#if data.runs.length > 0}<RunRows runs={data.runs} />{:else}<p class="empty">
        No runs yet. Press Run on a scenario.
      </p>{/if}
  </div>
</section>
