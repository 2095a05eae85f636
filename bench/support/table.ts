import { availableParallelism, cpus, totalmem } from 'node:os';
import type { Row, Target } from './measurement.ts';

const HEADER = [
  'Work',
  'Unit',
  'Median',
  'p95',
  'n',
  'Peer',
  'Its median',
  'Its p95',
  'Ratio',
  'Target',
  'Met',
];

export const hardware = (): string =>
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform} ${process.arch}, Node ${process.versions.node}`;

export const figure = (value: number | null | undefined): string =>
  value?.toLocaleString(
    'en-US',
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  ) ?? '';

function showTarget(target: Target): string {
  if ('under' in target) return `under ${figure(target.under)}`;
  if ('atLeast' in target) return `ratio ≥ ${figure(target.atLeast)}`;
  return `${target.of ? 'p95 ' : ''}ratio ≤ ${figure(target.atMost)}`;
}

function cellsOf({ name, unit, median, p95, n, peer, ratio, target, met }: Row): string[] {
  return [
    name,
    unit,
    ...[median, p95, n].map(figure),
    peer?.name ?? '',
    ...[peer?.median, peer?.p95, ratio].map(figure),
    ...(target ? [showTarget(target), met === null ? 'no peer' : met ? 'yes' : 'NO'] : ['', '']),
  ];
}

/** Markdown that also lines up in a terminal, without the columns that no row fills. */
export function table(rows: Row[]): string {
  const cells = rows.map(cellsOf);
  const columns = HEADER.flatMap((title, at) => {
    const texts = cells.map((row) => row[at] ?? '');
    const width = Math.max(title.length, ...texts.map(({ length }) => length));
    return texts.some(Boolean)
      ? [[title, '-'.repeat(width), ...texts].map((text) => text.padEnd(width))]
      : [];
  });
  const lines = (columns[0] ?? []).map(
    (_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`,
  );
  const notes = rows.flatMap(({ name, note }) => (note ? [`- ${name}: ${note}`] : []));
  return [lines, notes]
    .map((block) => block.join('\n'))
    .join('\n\n')
    .trim();
}
