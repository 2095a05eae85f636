<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { plural } from '#core/text/describe.ts';
  import { showUsd } from '#core/text/figures.ts';
  import { LIMITS } from '#core/limits.ts';
  import type { ContenderChoice } from '#core/api/contenders.ts';
  import ContenderPicker from '#lib/components/ContenderPicker.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';
  import { call, explain, HERE } from '#lib/page/api.ts';
  import { focusIn } from '#lib/page/keyboard.ts';
  import ScenarioChooser from '#lib/suite/ScenarioChooser.svelte';
  import { startSuite } from '#suite/client.ts';
  import type { Estimate } from '#suite/types.ts';
  import { showEstimate } from '#suite/wording.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const TYPING_PAUSE_MS = 250;

  let chosen = $derived.by(() => {
    const named = page.url.searchParams.get('scenarios')?.split(',');
    return data.scenarios.map(({ name }) => name).filter((name) => named?.includes(name) ?? true);
  });
  /** An edit replaces a contender, so each sits in a row that lasts. */
  let rows = $state<{ contender: ContenderChoice }[]>([{ contender: {} }]);
  const contenders = $derived(rows.map(({ contender }) => contender));
  let name = $state('');
  let repeat = $state<number | null>(1);
  let seed = $state<number | null>(1);
  let concurrency = $state<number | null>(null);
  let maxCostUsd = $state<number | null>(null);
  let fresh = $state(true);
  let fromReference = $state(true);
  let estimate = $state<Estimate | string | null>(null);
  const action = new Action();
  let agents: HTMLElement;

  $effect(() => {
    const size = { scenarios: chosen.length, contenders: $state.snapshot(contenders), repeat: repeat ?? 1 };
    let current = true;
    const timer = setTimeout(async () => {
      const answer = await call<Estimate>('POST', '/api/suites/estimate', size).catch(explain);
      if (current) estimate = answer;
    }, TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  });

  async function start(): Promise<void> {
    const id = await startSuite(HERE, {
      name: name.trim() || plural(chosen.length, 'scenario'),
      scenarios: chosen,
      contenders,
      repeat: repeat ?? undefined,
      seed: seed ?? undefined,
      concurrency: concurrency ?? undefined,
      maxCostUsd: maxCostUsd ?? undefined,
      conversation: fresh ? 'fresh' : 'kept',
      start: fromReference ? undefined : 'build',
    });
    await goto(`/suites/${id}`);
  }
</script>

<PageHeading title="New suite">
  Every chosen scenario is run by every contender, and the report compares them.
  {#snippet actions()}<a class="button" href="/import">Import scenarios</a>{/snippet}
</PageHeading>

<form
  class="grid grid-cols-1 gap-4 lg:grid-cols-[2fr_3fr]"
  onsubmit={(event) => (event.preventDefault(), action.run(start))}
>
  <ScenarioChooser scenarios={data.scenarios} bind:chosen />
  <div class="space-y-4">
    <section class="panel">
      <h2 class="panel-heading">Contenders</h2>
      <div class="space-y-3 p-4" bind:this={agents}>
        {#each rows as row, index (row)}
          <div
            class="border-line flex items-start gap-3 border-b pb-3"
            role="group"
            aria-label="Contender {index + 1}"
          >
            <div class="min-w-0 flex-1"><ContenderPicker bind:contender={row.contender} /></div>
            {#if rows.length > 1}
              <button
                type="button"
                class="button button-small"
                onclick={() => (rows.splice(index, 1), focusIn(agents, ':scope > button'))}
              >
                Remove
              </button>
            {/if}
          </div>
        {/each}
        <button
          type="button"
          class="button"
          disabled={contenders.length >= LIMITS.suiteContenders}
          onclick={() => (
            rows.push({ contender: { agent: 'pi' } }),
            focusIn(agents, '[role=group]:last-of-type input')
          )}
        >
          Add a contender
        </button>
      </div>
    </section>
    <section class="panel">
      <h2 class="panel-heading">Settings</h2>
      <div class="grid grid-cols-2 gap-4 p-4 sm:grid-cols-4">
        <label class="field col-span-full">
          Name <input
            class="input"
            maxlength="200"
            placeholder={plural(chosen.length, 'scenario')}
            bind:value={name}
          />
        </label>
        <label class="field">
          Repeats <input
            class="input"
            type="number"
            min="1"
            max={LIMITS.suiteRepeats}
            required
            bind:value={repeat}
          />
        </label>
        <label class="field">
          Seed <input class="input" type="number" min="0" required bind:value={seed} />
        </label>
        <label class="field">
          Runs at once <input
            class="input"
            type="number"
            min="1"
            placeholder="Server's limit"
            bind:value={concurrency}
          />
        </label>
        <label class="field">
          Spending cap, $ <input
            class="input"
            type="number"
            min="0"
            step="any"
            placeholder="None"
            bind:value={maxCostUsd}
          />
        </label>
        <label class="col-span-full flex gap-2 text-sm">
          <input type="checkbox" class="mt-0.5 shrink-0" bind:checked={fresh} />
          <span>
            Heal in a fresh conversation <span class="hint block">
              The agent forgets its build, so repair is measured and not recall.
            </span>
          </span>
        </label>
        <label class="col-span-full flex gap-2 text-sm">
          <input type="checkbox" class="mt-0.5 shrink-0" bind:checked={fromReference} />
          <span>
            Start from the reference <span class="hint block">
              Skips the build wherever there is a reference, so that all contenders meet the same faults.
            </span>
          </span>
        </label>
      </div>
    </section>
    <section class="panel space-y-3 p-4 text-sm" aria-label="Estimate">
      {#if typeof estimate === 'string'}
        <p class="notice">{estimate}</p>
      {:else if estimate}
        <p class="font-semibold">
          {plural(estimate.runs, 'run')}, estimated cost {showUsd(estimate.costUsd)}
        </p>
        <ul class="text-muted space-y-1 wrap-anywhere">
          {#each estimate.contenders as contender, index (index)}
            <li><span class="text-ink">{contender.label}:</span> {showEstimate(contender)}</li>
          {/each}
        </ul>
      {:else}
        <p class="text-muted">Estimating…</p>
      {/if}
      <Problem text={action.problem} />
      <button
        class="button button-primary"
        disabled={!action.ready || chosen.length === 0}
        aria-disabled={action.busy}
      >
        Start the suite
      </button>
    </section>
  </div>
</form>
