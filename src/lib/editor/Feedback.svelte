<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import { describeProblem } from '#core/errors.ts';
  import { showCount } from '#core/text/figures.ts';
  import { LIMITS } from '#core/limits.ts';
  import type { Fixture } from '#core/scenario/scenario.ts';
  import Diff from '#lib/components/Diff.svelte';
  import { showFixture } from '#lib/page/format.ts';
  import FaultPicker from './FaultPicker.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import { cellsKey, readRow, rowOf } from './rows.ts';
  import type { Session } from './session.svelte.ts';

  let { session, live, onsurvivor }: { session: Session; live: LiveCheck; onsurvivor(line: number): void } =
    $props();

  const SURVIVORS_AT_FIRST = 3;
  let allSurvivors = $state(false);

  const check = $derived(live.check);
  const settled = $derived(session.draft.yaml === null ? 'Up to date' : 'As of the last valid YAML');
  const passed = $derived(session.rows.filter((row) => live.passes(row)).length);
  const judged = $derived(session.rows.filter((row) => live.passes(row) !== undefined).length);
  const unfinished = $derived(
    session.rows.filter((row) => !readRow(row).args || !readRow(row).expectation).length,
  );
  // A failing fixture says so in its own row.
  const problems = $derived(
    (check?.problems ?? []).filter(
      ({ field }) =>
        !field.startsWith('fixtures[') &&
        !(field === 'fault' && session.draft.fault === 'replace' && session.draft.find === ''),
    ),
  );
  const { total, caught, survivors } = $derived(check?.mutants ?? { total: 0, caught: 0, survivors: [] });
  const suggestions = $derived.by(() => {
    const present = session.rows.map(cellsKey);
    return (check?.suggestions ?? []).filter(({ fixture }) => !present.includes(cellsKey(rowOf(fixture))));
  });
  const room = $derived(session.draft.yaml === null ? LIMITS.fixtures - session.rows.length : 0);

  function accept(fixtures: Fixture[]): void {
    session.draft.rows = [...session.rows, ...fixtures.map(rowOf)];
  }
</script>

{#snippet meter(text: string, part: number, whole: number, tone: string)}
  <div>
    <p class="flex justify-between gap-2 text-sm">
      <span>{text}</span><strong class="tabular-nums">{Math.floor((100 * part) / whole)}%</strong>
    </p>
    <div class="bg-line mt-1.5 h-1.5 overflow-hidden rounded-full">
      <div class={['h-full', part === whole ? 'bg-good' : tone]} style:width="{(100 * part) / whole}%"></div>
    </div>
  </div>
{/snippet}

<section class="panel" aria-labelledby="check" aria-busy={live.pending}>
  <div class="panel-heading flex items-baseline justify-between">
    <h2 id="check">Check</h2>
    <span class="hint">{live.pending ? 'Checking…' : check && live.fresh ? settled : ''}</span>
  </div>
  <div class="space-y-3 p-4" aria-live="polite">
    {#if live.failure}
      <p class="notice">
        {live.failure.status === 401
          ? 'Your sign-in has expired, so checks have stopped.'
          : live.failure.message}
      </p>
      <button class="button" onclick={() => live.ask()}>Check again</button>
    {:else if !check}
      <p class="text-muted text-sm">
        {#if live.pending}Running the reference on the fixtures.{:else}Write a reference and a fixture. As you
          type, Molt runs them, then makes small faulty edits to the reference (mutants) to see how many your
          fixtures catch.{/if}
      </p>
    {:else}
      {#if judged > 0}{@render meter(
          `The reference passes ${showCount(passed)} of ${plural(judged, 'fixture')}`,
          passed,
          judged,
          'bg-bad',
        )}{/if}
      {#if total > 0}{@render meter(
          `The fixtures catch ${caught} of ${plural(total, 'mutant')}`,
          caught,
          total,
          'bg-warn',
        )}{/if}
      {#if unfinished > 0}<p class="text-warn text-sm">
          {plural(unfinished, 'fixture')} still to finish.
        </p>{/if}
      {#if passed < judged}<p class="hint">Mutants are tried once the reference passes every fixture.</p>{/if}
      {#each problems as problem, index (index)}<p class="notice notice-bad">
          {describeProblem(problem)}
        </p>{/each}
    {/if}
  </div>
</section>

<FaultPicker {session} {live} />

{#if suggestions.length > 0}
  <section class="panel" aria-labelledby="suggested">
    <div class="panel-heading flex items-center justify-between">
      <h2 id="suggested">Suggested fixtures</h2>
      {#if suggestions.length > 1}
        <button
          class="button button-small"
          disabled={room < suggestions.length}
          onclick={() => accept(suggestions.map(({ fixture }) => fixture))}
        >
          Accept all
        </button>
      {/if}
    </div>
    <ul class="divide-line divide-y">
      {#each suggestions as { fixture, catches }, index (index)}
        <li class="flex items-center gap-3 px-4 py-2">
          <div class="min-w-0 flex-1">
            <p class="mono">
              {showFixture(session.exportName ?? '', fixture)}
            </p>
            <p class="hint">Catches {plural(catches, 'survivor')}</p>
          </div>
          <button
            class="button button-small"
            aria-label="Accept suggestion {index + 1}"
            disabled={room < 1}
            onclick={() => accept([fixture])}
          >
            Accept
          </button>
        </li>
      {/each}
    </ul>
  </section>
{/if}

{#if survivors.length > 0}
  <section class="panel overflow-hidden" aria-labelledby="survivors">
    <h2 id="survivors" class="panel-heading">
      {plural(survivors.length, 'survivor')}
      <span class="hint ml-1">Edits that no fixture notices. Some change nothing.</span>
    </h2>
    <ul class="divide-line divide-y">
      {#each allSurvivors ? survivors : survivors.slice(0, SURVIVORS_AT_FIRST) as { kind, line, before, after }, index (index)}
        {const above = $derived('\n'.repeat(line - 1))}
        <li class="pt-2">
          <p class="hint px-4">
            <button class="link" onclick={() => onsurvivor(line)}>Line {line}</button>, {kind}
          </p>
          <Diff before={`${above}${before.trim()}\n`} after={`${above}${after.trim()}\n`} context={0} />
        </li>
      {/each}
    </ul>
    {#if survivors.length > SURVIVORS_AT_FIRST}
      <button class="link px-4 pb-3 text-sm" onclick={() => (allSurvivors = !allSurvivors)}>
        {allSurvivors ? 'Show fewer' : 'Show all survivors'}
      </button>
    {/if}
  </section>
{/if}
