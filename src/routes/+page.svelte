<script lang="ts">
  import { goto } from '$app/navigation';
  import { onMount } from 'svelte';
  import { request } from '#client/http.ts';
  import { plural } from '#core/describe.ts';
  import { messageOf } from '#core/errors.ts';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let problem = $state('');
  // The buttons do nothing until this script runs.
  let busy = $state(true);
  onMount(() => (busy = false));

  async function run(scenario: string): Promise<void> {
    busy = true;
    try {
      const { id } = await request<{ id: string }>({ baseUrl: '' }, 'POST', '/api/runs', { scenario });
      await goto(`/runs/${id}`);
    } catch (error) {
      problem = messageOf(error);
    } finally {
      busy = false;
    }
  }
</script>

<svelte:head><title>Molt</title></svelte:head>

<div>
  <h1 class="text-2xl font-semibold">Scenarios</h1>
  <p class="text-muted mt-1">
    The loop breaks a tool, the agent repairs it, and a referee gives the verdict.
    {#if data.agent}Agent: <strong class="text-ink font-medium">{data.agent.label}</strong>.{/if}
  </p>
</div>

{#each data.notices as notice (notice)}<p class="notice">{notice}</p>{/each}
{#if problem}<p class="notice" role="alert">{problem}</p>{/if}

<ul class="grid gap-3 sm:grid-cols-2 lg:grid-cols-4">
  {#each data.scenarios as { name, prompt, fixtures } (name)}
    <li class="panel flex flex-col gap-2 p-4">
      <h2 class="font-mono font-semibold">{name}</h2>
      <p class="text-muted line-clamp-3 text-sm">{prompt}</p>
      <div class="mt-auto flex items-center justify-between pt-1">
        <span class="text-muted text-xs">{plural(fixtures, 'fixture')}</span>
        <button
          class="button button-primary"
          aria-label="Run {name}"
          disabled={busy}
          onclick={() => run(name)}
        >
          Run
        </button>
      </div>
    </li>
  {/each}
</ul>

<section>
  <h2 class="mb-2 text-lg font-semibold">Recent runs</h2>
  <ul class="panel divide-line divide-y">
    {#each data.runs as { id, title, verdict, status, agent, model, message } (id)}
      <li>
        <a
          href="/{verdict ? 'receipts' : 'runs'}/{id}"
          class="hover:bg-sunken flex items-center gap-3 px-4 py-2.5 text-sm"
        >
          <VerdictBadge {verdict} pending={status} />
          <span class="shrink-0 font-mono font-medium">{title}</span>
          <span class="text-muted hidden min-w-0 flex-1 truncate sm:block">{message}</span>
          <span class="text-muted ml-auto truncate">{agent}, {model ?? 'no model'}</span>
        </a>
      </li>
    {:else}
      <li class="text-muted px-4 py-6 text-center text-sm">No runs yet. Press Run on a scenario.</li>
    {/each}
  </ul>
</section>
