<script lang="ts">
  import { scaleBand, scaleLinear } from 'd3-scale';
  import { stack } from 'd3-shape';
  import type { Period } from '#core/api/dashboard.ts';
  import { galleryLink } from '#lib/page/links.ts';
  import { showDay } from './format.ts';

  interface Series {
    key: 'passed' | 'failed' | 'errors' | 'meanMs' | 'usd';
    label: string;
    /** A CSS background. */
    paint: string;
    /** The gallery's filter for this series, besides the dates. */
    filter: Record<string, string>;
  }
  interface Props {
    periods: Period[];
    series: Series[];
    show(value: number): string;
    /** Shown in place of a chart that has no bars. */
    empty: string;
    /** Whether the axis has only whole numbers. */
    whole?: boolean;
  }
  let { periods, series, show, empty, whole = false }: Props = $props();

  // Both scales give percentages, so the server draws the chart once for every width.
  const layers = $derived(
    stack<Period, Series>()
      .keys(series)
      .value((period, { key }) => period[key] ?? 0)(periods),
  );
  const highest = $derived(Math.max(0, ...layers.flat().map((piece) => piece[1])));
  const x = $derived(
    scaleBand(
      periods.map(({ from }) => from),
      [0, 100],
    )
      .paddingInner(0.2)
      .paddingOuter(0.1),
  );
  const y = $derived(scaleLinear([0, highest], [0, 100]).nice(4));
  const ticks = $derived(y.ticks(4).filter((tick) => !whole || Number.isInteger(tick)));
  const labelled = $derived(
    periods.filter((_, at) => (periods.length - 1 - at) % Math.ceil(periods.length / 4) === 0),
  );
  const filled = $derived(periods.filter((period) => series.some(({ key }) => period[key])));

  const nameOf = ({ from, to }: Period): string =>
    from === to ? showDay(from) : `${showDay(from)} to ${showDay(to)}`;
  const linkOf = ({ from, to }: Period, { filter }: Series): string => galleryLink({ ...filter, from, to });
</script>

{#if highest === 0}
  <p class="empty">{empty}</p>
{:else}
  <!-- The table below says the same, with the same links, to keyboards and screen readers. -->
  <div aria-hidden="true" class="text-muted text-xs" data-chart>
    <div class="relative mt-2 mr-3 mb-8 ml-12 h-44">
      {#each ticks as tick (tick)}
        <div class="border-line absolute inset-x-0 border-t" style:bottom="{y(tick)}%">
          <span class="absolute right-full -translate-y-1/2 pr-2 whitespace-nowrap tabular-nums">
            {show(tick)}
          </span>
        </div>
      {/each}
      {#each layers as layer (layer.key.key)}
        {#each layer.filter((piece) => piece[1] > piece[0]) as piece (piece.data.from)}
          {const name = $derived(`${nameOf(piece.data)}, ${layer.key.label}: ${show(piece[1] - piece[0])}`)}
          <a
            href={linkOf(piece.data, layer.key)}
            tabindex="-1"
            title={name}
            aria-label={name}
            class="absolute min-h-px hover:opacity-70"
            style:left="{x(piece.data.from)}%"
            style:width="{x.bandwidth()}%"
            style:bottom="{y(piece[0])}%"
            style:height="{y(piece[1]) - y(piece[0])}%"
            style:background={layer.key.paint}
          ></a>
        {/each}
      {/each}
      {#each labelled as { from } (from)}
        <span
          class="absolute top-full -translate-x-1/2 pt-1.5 whitespace-nowrap"
          style:left="{(x(from) ?? 0) + x.bandwidth() / 2}%"
        >
          {showDay(from)}
        </span>
      {/each}
    </div>
    {#if series.length > 1}
      <p class="flex justify-center gap-4">
        {#each series as { label, paint } (label)}
          <span class="flex items-center gap-1.5">
            <span class="size-3 rounded-xs" style:background={paint}></span>{label}
          </span>
        {/each}
      </p>
    {/if}
  </div>
  <details>
    <summary class="text-muted text-xs">Show as a table</summary>
    <table class="data-table tabular-nums">
      <thead>
        <tr>
          <th>Date</th>{#each series as { label } (label)}<th class="text-right">{label}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each filled as period (period.from)}
          <tr>
            <th scope="row" class="font-normal">{nameOf(period)}</th>
            {#each series as one (one.key)}
              <td class="text-right">
                <a class="link" href={linkOf(period, one)}>{show(period[one.key] ?? 0)}</a>
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </details>
{/if}
