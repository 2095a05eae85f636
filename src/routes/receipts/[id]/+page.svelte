<script lang="ts">
  import { showFailure } from '#core/describe.ts';
  import { showTally } from '#core/terminal.ts';
  import Diff from '#lib/components/Diff.svelte';
  import Phases, { type PhaseStates } from '#lib/components/Phases.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { id, verdict, reason, message, scenario, agent, seed, fault, sources, checks, phases } = $derived(
    data.receipt,
  );
  const repair = $derived(checks.findLast(({ phase }) => phase === 'heal')?.source);
  const states: PhaseStates = $derived(
    Object.fromEntries(
      phases.map(({ phase, ok, ms, skipped }) => [
        phase,
        { ms, status: skipped ? 'skipped' : ok ? 'passed' : 'failed' },
      ]),
    ),
  );
</script>

<svelte:head><title>{verdict}: {scenario.name} · Molt</title></svelte:head>

<div>
  <div class="flex flex-wrap items-center gap-3">
    <h1 class="font-mono text-2xl font-semibold">{scenario.name}</h1>
    <VerdictBadge {verdict} />
    <span class="text-muted text-sm">{agent.label} · seed {seed}{reason ? ` · ${reason}` : ''}</span>
    <a href="/receipts/{id}.json" class="button ml-auto" data-sveltekit-reload>JSON</a>
  </div>
  <p class="mt-2 wrap-anywhere">{message}</p>
</div>
<Phases {states} />

<div class="grid gap-4 lg:grid-cols-2">
  {#if fault && sources.built !== null && sources.faulted !== null}
    <section class="panel">
      <h2 class="border-line border-b px-4 py-2 text-sm font-semibold">
        What was broken <span class="text-muted font-normal">· {fault.kind}</span>
      </h2>
      <Diff before={sources.built} after={sources.faulted} />
    </section>
  {/if}
  {#if sources.faulted !== null && repair !== undefined}
    <section class="panel">
      <h2 class="border-line border-b px-4 py-2 text-sm font-semibold">What the agent changed</h2>
      <Diff before={sources.faulted} after={repair} />
    </section>
  {/if}
</div>

{#if checks.length > 0}
  <section>
    <h2 class="mb-2 text-lg font-semibold">Checks</h2>
    <ul class="panel divide-line divide-y text-sm">
      {#each checks as check, index (index)}
        <li class="px-4 py-2.5">
          <span class={check.ok ? 'text-good' : 'text-bad'}>{check.ok ? '✓' : '✗'}</span>
          <span class="font-medium">{check.phase}{check.attempt ? `, attempt ${check.attempt}` : ''}</span>
          <span class="text-muted">{showTally(check)}</span>
          {#each check.visible.failures.slice(0, 1) as failure (failure.index)}
            <code class="mt-1 block text-[13px] wrap-anywhere">
              {showFailure(scenario.export, failure, 300)}
            </code>
          {/each}
        </li>
      {/each}
    </ul>
  </section>
{/if}
