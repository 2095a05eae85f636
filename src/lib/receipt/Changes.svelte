<script lang="ts">
  import type { Fault } from '#core/scenario/faults.ts';
  import { showTally } from '#core/text/figures.ts';
  import { failuresOf, type Check } from '#core/receipt/heal-record.ts';
  import Code from '#lib/components/Code.svelte';
  import Diff from '#lib/components/Diff.svelte';
  import FailingCase from './FailingCase.svelte';

  interface Props {
    /** The function under test. */
    name: string;
    injected: { fault: Fault; before: string; after: string } | null;
    checks: Check[];
    /** What to say while no repair has been checked. */
    noRepair: string;
    /** Shows only the lines next to a change. */
    brief?: boolean;
  }
  let { name, injected, checks, noRepair, brief = false }: Props = $props();

  const lastOf = (wanted: Check['phase']): Check | undefined =>
    checks.findLast(({ phase }) => phase === wanted);
  const [build, detection, repair] = $derived([lastOf('build'), lastOf('detect'), lastOf('heal')]);
  /** A short function is shown whole. */
  const context = $derived(brief ? 1 : (injected?.after.split('\n').length ?? 0) <= 16 ? 16 : 4);
</script>

{#snippet outcome(check: Check | undefined)}
  {#if check}
    {const [failure] = $derived(failuresOf(check))}
    <div class="border-line mt-auto space-y-1.5 border-t px-4 py-2.5">
      <p class={['text-sm', check.ok ? 'text-good' : 'text-bad']}>
        {check.ok ? '✓' : '✗'}
        {showTally(check)}
      </p>
      {#if failure}<FailingCase {name} {failure} />{/if}
    </div>
  {/if}
{/snippet}

{#if injected}
  {const { fault, before, after } = $derived(injected)}
  <section class="panel flex min-w-0 flex-col">
    <h2 class="panel-heading">
      What was broken
      <span class="text-muted font-normal">
        · {fault.kind}, line {fault.line}{fault.requested ? ` (no site for ${fault.requested})` : ''}
      </span>
    </h2>
    <Diff {before} {after} {context} />
    {@render outcome(detection)}
  </section>
  <section class="panel flex min-w-0 flex-col">
    <h2 class="panel-heading">
      What the agent changed
      {#if repair}<span class="text-muted font-normal">· attempt {repair.attempt}</span>{/if}
    </h2>
    {#if repair}<Diff before={after} after={repair.source} {context} />{:else}<p class="empty">
        {noRepair}
      </p>{/if}
    {@render outcome(repair)}
  </section>
{:else if build}
  <section class="panel col-span-full min-w-0">
    <h2 class="panel-heading">
      {build.attempt ? 'What the agent built' : 'The reference'}
      {#if build.attempt}<span class="text-muted font-normal">· attempt {build.attempt}</span>{/if}
    </h2>
    <Code source={build.source} />
    {@render outcome(build)}
  </section>
{/if}
