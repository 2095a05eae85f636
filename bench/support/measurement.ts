import { median, quantile } from 'simple-statistics';

/** A bound on the ratio of Molt's figure to the peer's, or on Molt's figure itself. It is of medians unless it says. */
export type Target = { atMost: number; of?: 'p95' } | { atLeast: number } | { under: number };

export interface Series {
  name: string;
  samples: number[];
}

export interface Measurement extends Series {
  unit: string;
  /** Measured in the same run, in the same unit. One with no samples is left out. */
  peer?: Series | undefined;
  target?: Target | undefined;
  note?: string;
}

export interface Summary {
  name: string;
  median: number;
  p95: number;
  n: number;
}

export interface Row extends Summary {
  unit: string;
  peer: Summary | null;
  ratio: number | null;
  target: Target | null;
  /** Null without a target, or without the peer that it needs. */
  met: boolean | null;
  note: string | null;
}

function summarise({ name, samples }: Series): Summary {
  return { name, median: median(samples), p95: quantile(samples, 0.95), n: samples.length };
}

function meets(target: Target, figure: number, ratio: number | null): boolean | null {
  if ('under' in target) return figure < target.under;
  if (ratio === null) return null;
  return 'atMost' in target ? ratio <= target.atMost : ratio >= target.atLeast;
}

export function rowOf(measurement: Measurement): Row {
  const { unit, target = null, note = null } = measurement;
  const own = summarise(measurement);
  const peer = measurement.peer?.samples.length ? summarise(measurement.peer) : null;
  const statistic = target && 'of' in target ? 'p95' : 'median';
  const ratio = peer && own[statistic] / peer[statistic];
  return { ...own, unit, peer, ratio, target, met: target && meets(target, own.median, ratio), note };
}
