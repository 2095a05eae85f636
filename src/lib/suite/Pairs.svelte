<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { plural } from '#core/text/describe.ts';
  import Section from '#lib/components/Section.svelte';
  import type { SuiteReport } from '#suite/types.ts';

  let { report }: { report: SuiteReport } = $props();

  const PAGE = 10;

  let most = $state(PAGE);
  // A's lead runs to the left, where its name is.
  const x = scaleLinear([1, -1], [6, 294]);
</script>

{#snippet wins(label: string, names: string[])}
  {#if names.length > 0}<p class="mt-1">
      {label} did better on <span class="text-muted">{names.join(', ')}</span>
    </p>{/if}
{/snippet}

<Section title="Which is better?" flush>
  <ul class="divide-line divide-y text-sm">
    {#each report.pairs.slice(0, most) as pair, index (index)}
      {const { a, b, difference, interval, better, aBetterOn, bBetterOn } = $derived(pair)}
      {const differing = $derived(aBetterOn.length + bBetterOn.length)}
      <li class="grid items-start gap-x-8 gap-y-2 px-4 py-3 wrap-anywhere lg:grid-cols-[3fr_2fr]">
        <div>
          <p class={[better && 'font-medium']}>{pair.summary}</p>
          {#if differing > 0}
            <details class="mt-1">
              <summary class="text-muted py-1">They differ on {plural(differing, 'scenario')}</summary>
              {@render wins(a, aBetterOn)}
              {@render wins(b, bBetterOn)}
            </details>
          {/if}
        </div>
        {#if difference !== null && interval}
          <div aria-hidden="true">
            <svg viewBox="0 0 300 16" class={['w-full', better ? 'text-accent' : 'text-muted']}>
              <path d="M{x(1)} 8H{x(-1)}" class="stroke-line" />
              <path d="M{x(0)} 0V16" class="stroke-edge" />
              <path d="M{x(interval[0])} 8H{x(interval[1])}" class="stroke-current stroke-2" />
              <circle cx={x(difference)} cy="8" r="4" class="fill-current" />
            </svg>
            <div class="hint grid grid-cols-2 gap-4">
              <span>← {a}</span><span class="text-right">{b} →</span>
            </div>
          </div>
        {/if}
      </li>
    {/each}
  </ul>
  {#if report.pairs.length > most}
    <button class="button m-4" onclick={() => (most = Infinity)}>Show all {report.pairs.length} pairs</button>
  {/if}
  <p class="hint border-line border-t px-4 py-2">
    Each pair is compared on the scenarios that both were judged on, and a scenario counts once however often
    it was repeated.
    {#if report.pairs.length > 1}Among equal contenders, up to about one pair in twenty shows a winner by
      chance.{/if}
  </p>
</Section>
