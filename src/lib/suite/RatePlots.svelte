<script lang="ts">
  import { scaleLinear } from 'd3-scale';
  import { showCount, showDuration, showRate, showUsd } from '#core/text/figures.ts';
  import type { SuiteReport } from '#suite/types.ts';

  let { report }: { report: SuiteReport } = $props();

  const BOX = { width: 420, height: 220, left: 44, right: 392, top: 16, bottom: 176 };
  /** Keeps a point at no cost off the axis. */
  const INSET = 16;

  const priced = $derived(report.contenders.every(({ usage }) => usage.costUsd !== null));
  const points = $derived(
    report.contenders.flatMap(({ label, healRate, interval, healed, failed, usage, meanMs }) => {
      if (healRate === null || interval === null) return [];
      const spent = priced ? (usage.costUsd ?? 0) : usage.inputTokens + usage.outputTokens;
      return [{ label, healRate, interval, cost: spent / (healed + failed), time: meanMs ?? 0 }];
    }),
  );
  const y = scaleLinear([0, 1], [BOX.bottom, BOX.top]);
  const showCost = (cost: number): string => (priced ? showUsd(cost) : showCount(Math.round(cost)));
</script>

{#snippet plot(measure: 'cost' | 'time', title: string, show: (value: number) => string)}
  {const most = $derived(Math.max(...points.map((point) => point[measure])) || 1)}
  {const x = $derived(scaleLinear([0, most], [BOX.left + INSET, BOX.right]).nice(4))}
  <svg
    viewBox="0 0 {BOX.width} {BOX.height}"
    class="fill-muted mx-auto w-full max-w-xl px-2 pt-2 text-[11px]"
    role="img"
    aria-label="Each contender's heal rate and 95% interval against its {measure}. The figures follow."
  >
    {#each y.ticks(5) as tick (tick)}
      <line x1={BOX.left} x2={BOX.right + INSET} y1={y(tick)} y2={y(tick)} class="stroke-line" />
      <text x={BOX.left - 6} y={y(tick) + 4} text-anchor="end">{showRate(tick)}</text>
    {/each}
    {#each x.ticks(4) as tick (tick)}
      <text x={x(tick)} y={BOX.bottom + 22} text-anchor="middle">{show(tick)}</text>
    {/each}
    <text x={(BOX.left + BOX.right) / 2} y={BOX.height - 4} text-anchor="middle">{title}</text>
    {#each points as point, index (point.label)}
      {const [low, high] = $derived(point.interval)}
      <g transform="translate({x(point[measure])} 0)">
        <path d="M-4 {y(low)}h8m-4 0V{y(high)}m-4 0h8" class="stroke-accent fill-none stroke-[1.5]" />
        <circle cy={y(point.healRate)} r="9" class="fill-accent stroke-panel" />
        <text y={y(point.healRate) + 4} text-anchor="middle" class="fill-on-accent font-semibold">
          {index + 1}
        </text>
      </g>
    {/each}
  </svg>
{/snippet}

<section class="panel">
  <h2 class="panel-heading">Heal rate against cost and time</h2>
  {#if points.length === 0}
    <p class="empty">No run has a verdict yet.</p>
  {:else}
    {@render plot(
      'cost',
      priced ? 'Cost per judged run' : 'Tokens per judged run, as a price is unknown',
      showCost,
    )}
    {@render plot('time', 'Time per judged run', showDuration)}
    <ol class="list-inside list-decimal space-y-1 px-4 pt-2 pb-4 text-sm wrap-anywhere">
      {#each points as { label, healRate, cost, time } (label)}
        <li>
          {label}
          <span class="hint">
            {showRate(healRate)} at {showCost(cost)}{priced ? '' : ' tokens'} and {showDuration(time)} a run
          </span>
        </li>
      {/each}
    </ol>
  {/if}
</section>
