import type { Breakdown, Dashboard, Spending } from '#core/api/dashboard.ts';
import { plural } from '#core/text/describe.ts';
import { showCount, showRate, showSpent } from '#core/text/figures.ts';
import type { RunKind } from '#core/receipt/receipt.ts';
import { REASONS, type Reason } from '#core/receipt/verdict.ts';
import { KIND_NAMES } from '#lib/page/format.ts';
import { galleryLink } from '#lib/page/links.ts';
import { showMs } from './format.ts';

export interface Bar {
  label: string;
  href: string;
  /** From 0 to 1. */
  share: number;
  figure: string;
  /** Further figures, with a link where they stand for runs. */
  details: { text: string; href?: string }[];
  /** A CSS background. */
  paint: string;
}

/** FAILED is hatched, so that telling it from HEALED does not take colour vision. */
export const PAINT = {
  HEALED: 'var(--color-good)',
  FAILED: 'repeating-linear-gradient(135deg, var(--color-bad) 0 4px, var(--color-bad-mark) 4px 6px)',
  ERROR: 'light-dark(#c07f00, var(--color-warn))',
  plain: 'var(--color-accent)',
};

/** The rate of each value of one of the gallery's filters, with ERROR beside it. */
export function rateBars(
  { from, to }: Dashboard,
  breakdowns: Breakdown[],
  facet: 'contender' | 'model' | 'scenario' | 'fault' | 'kind',
): Bar[] {
  return breakdowns.map(({ value, passed, failed, errors, rate, meanMs }) => {
    const filter = { kind: 'heal', [facet]: value, from, to };
    const ended = (count: number, verdict: string): Bar['details'] =>
      count > 0
        ? [{ text: `${showCount(count)} ${verdict}`, href: galleryLink({ ...filter, verdict }) }]
        : [];
    return {
      label:
        facet === 'kind'
          ? KIND_NAMES[value as RunKind]
          : facet === 'model' && value === 'none'
            ? 'no model'
            : value,
      href: galleryLink(filter),
      share: rate ?? 0,
      figure: showRate(rate),
      details: [
        ...(filter.kind === 'heal' ? ended(passed, 'HEALED') : [{ text: `${showCount(passed)} succeeded` }]),
        ...ended(failed, 'FAILED'),
        ...ended(errors, 'ERROR'),
        ...(meanMs === null ? [] : [{ text: `mean ${showMs(meanMs)}` }]),
      ],
      paint: PAINT.HEALED,
    };
  });
}

export function reasonBars({ from, to, reasons }: Dashboard): Bar[] {
  const most = Math.max(...reasons.map(({ failed, errors }) => failed + errors));
  return reasons.map(({ value, failed, errors }) => {
    const { label, verdict } = REASONS[value as Reason];
    return {
      label,
      href: galleryLink({ reason: value, from, to }),
      share: (failed + errors) / most,
      figure: showCount(failed + errors),
      details: [{ text: `${verdict} ${value}` }],
      paint: PAINT[verdict],
    };
  });
}

/** What some spending comes to, and in words what that figure leaves out. */
export function summarizeSpending(rows: Spending[]): { figure: string; notes: string[] } {
  const total = (figure: Exclude<keyof Spending, 'model'>): number =>
    rows.reduce((sum, row) => sum + row[figure], 0);
  const [unpriced, unreported] = [total('unpricedTokens'), total('unreportedRequests')];
  return {
    figure: showSpent(total('usd'), unpriced + unreported > 0),
    notes: [
      plural(total('tokens'), 'token'),
      ...(unpriced > 0 ? [`${showCount(unpriced)} with no price`] : []),
      ...(unreported > 0 ? [`${plural(unreported, 'request')} of unknown usage`] : []),
    ],
  };
}

export function spendingBars({ from, to, spending }: Dashboard, unpriced: string[]): Bar[] {
  const most = Math.max(...spending.map(({ usd }) => usd));
  return spending.map((row) => {
    const { figure, notes } = summarizeSpending([row]);
    return {
      label: row.model,
      href: galleryLink({ model: row.model, from, to }),
      share: row.usd / most || 0,
      figure,
      details: [
        ...notes.map((text) => ({ text })),
        ...(unpriced.includes(row.model) ? [{ text: 'Give it a price', href: '/admin/limits' }] : []),
      ],
      paint: PAINT.plain,
    };
  });
}
