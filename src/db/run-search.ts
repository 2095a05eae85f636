import { and, gte, lte, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { DAY_MS } from '#core/days.ts';
import { showFailure } from '#core/text/describe.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import type { RunFilter } from '#core/api/runs.ts';
import { runs } from './schema/runs.ts';

/**
 * The FTS5 tables of ended runs and of the others, which migrations make by hand. Filters are tokens in
 * them, like words, so any mix of them is one walk along an index in order of `seq`, which stops when the page is full.
 */
const INDEXES = ['run_search', 'live_search'].map((name) => sqliteTable(name, { rowid: integer() }));

/** A trigger moves a row of this into the index as its run ends. */
export const searchBodies = sqliteTable('search_bodies', { runId: text('run_id'), body: text() });

export interface RunQuery extends RunFilter {
  /** What a visitor may see. */
  sharedOnly?: boolean;
  /** FAILED and ERROR. */
  failuresOnly?: boolean;
}

/** The `limit` runs nearest to a `seq` on one side of it, or the newest. */
interface Span {
  before?: number;
  after?: number;
  limit: number;
}

const FACETS = ['verdict', 'reason', 'kind', 'scenario', 'model', 'fault', 'suite'] as const;

const BODY_PART_CHARS = 2_000;
const NOTHING = '0nothing';

function textsOf(receipt: Receipt): (string | null | undefined)[] {
  if (receipt.kind === 'code')
    return [receipt.generation?.prompt, receipt.steps.map(({ body }) => body).join('\n')];
  if (receipt.kind === 'repo')
    return [receipt.prompt, ...receipt.repos.flatMap(({ url, diff }) => [url, diff])];
  const { scenario, fault, checks, sources } = receipt;
  const failure = checks.flatMap(({ visible }) => visible.failures).at(-1);
  return [
    scenario.prompt,
    fault?.description,
    failure && showFailure(scenario.export, failure, 300),
    checks.at(-1)?.source ?? sources.built,
  ];
}

/** What is searched besides the run's row. It comes from the receipt alone, which sharing makes public. */
export function bodyOf(receipt: Receipt): string {
  return textsOf(receipt)
    .map((text) => text?.slice(0, BODY_PART_CHARS).toWellFormed())
    .join('\n');
}

/** Each word must start a word of the run, and a "quoted phrase" must occur. Nothing else is syntax. */
function wordTerms(q: string): string[] {
  const terms = [...q.matchAll(/"([^"]*)"|[^\s"]+/g)].flatMap(([whole, phrase]) => {
    const words = (phrase ?? whole).match(/[\p{L}\p{N}\p{M}]+/gu);
    if (!words) return [];
    // One or two letters start too many words to say anything.
    const open = phrase === undefined && !/^\w{1,2}$/.test(words.at(-1) ?? '');
    return `{words body}: "${words.join(' ')}"${open ? '*' : ''}`;
  });
  return terms.length > 0 ? terms : [NOTHING];
}

/** The fewest years, months and days that cover the two times and all between. */
function dateTerm(from: number, to: number): string {
  const last = Math.min(to, Date.UTC(new Date().getUTCFullYear() + 2) - 1);
  const tokens = [NOTHING];
  for (let at = Math.max(0, from - (from % DAY_MS)); at <= last;) {
    const date = new Date(at);
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    const digits = date.toISOString().replaceAll('-', '');
    const periods = [
      { length: 4, start: Date.UTC(year), end: Date.UTC(year + 1) },
      { length: 6, start: Date.UTC(year, month), end: Date.UTC(year, month + 1) },
    ];
    const whole = periods.find(({ start, end }) => start === at && end - 1 <= last);
    tokens.push(`0date${digits.slice(0, whole?.length ?? 8)}`);
    at = whole?.end ?? at + DAY_MS;
  }
  return `facets: (${tokens.join(' OR ')})`;
}

/** A condition on `runs` that picks those of the span that the query matches. */
export function matching(query: RunQuery, { before, after, limit }: Span): SQL {
  const from = query.from ? Date.parse(query.from) : 0;
  const to = query.to ? Date.parse(query.to) + (query.to.includes('T') ? 0 : DAY_MS - 1) : Infinity;
  const facets = [
    ...FACETS.flatMap((name) => (query[name] ? `0${name}${Buffer.from(query[name]).toString('hex')}` : [])),
    ...(query.sharedOnly ? ['0shared'] : []),
    ...(query.failuresOnly ? ['0failure'] : []),
  ];
  const terms = [
    ...facets.map((token) => `facets: ${token}`),
    ...(query.from || query.to ? [dateTerm(from, to)] : []),
    ...(query.q?.trim() ? wordTerms(query.q) : []),
  ];
  const order = after === undefined ? sql`desc` : sql`asc`;
  const walk = (source: SQLWrapper, seq: SQLWrapper, match?: SQL): SQL => {
    const conditions = and(
      match,
      query.from ? gte(runs.createdAt, from) : undefined,
      query.to ? lte(runs.createdAt, to) : undefined,
      // D1 binds numbers as reals, and FTS5 seeks only to an integer.
      before === undefined ? undefined : sql`${seq} < cast(${before} as integer)`,
      after === undefined ? undefined : sql`${seq} > cast(${after} as integer)`,
    );
    return sql`select ${seq} from ${source} where ${conditions ?? sql`true`} order by ${seq} ${order} limit ${limit}`;
  };
  if (terms.length === 0) return sql`${runs.seq} in (${walk(runs, runs.seq)})`;

  const found = INDEXES.map((index) => {
    // A cross join keeps the index as the outer loop.
    const source = sql`${index} cross join ${runs} on ${runs.seq} = ${index.rowid}`;
    return sql`select * from (${walk(source, index.rowid, sql`${index} match ${terms.join(' AND ')}`)})`;
  });
  return sql`${runs.seq} in (${sql.join(found, sql` union all `)} order by 1 ${order} limit ${limit})`;
}
