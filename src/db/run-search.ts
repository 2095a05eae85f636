import { and, gte, lte, ne, sql, type SQL, type SQLWrapper } from 'drizzle-orm';
import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { DAY_MS } from '#core/days.ts';
import type { RunFilter, TextFilter } from '#core/api/runs.ts';
import { runs } from './schema/runs.ts';
import { suites } from './schema/suites.ts';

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
  /** The text filters that match part of a name. */
  byPart?: TextFilter[];
}

/** The `limit` runs nearest to a `seq` on one side of it, or the newest. */
interface Span {
  before?: number;
  after?: number;
  limit: number;
}

const FACETS = ['verdict', 'reason', 'kind', 'scenario', 'contender', 'model', 'fault', 'suite'] as const;

const NOTHING = '0nothing';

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

function holdsPart(name: TextFilter, { [name]: part = '', sharedOnly }: RunQuery): SQL {
  const isIn = (text: SQLWrapper): SQL => sql`instr(lower(${text}), lower(${part.trim()})) > 0`;
  if (name === 'scenario') return isIn(runs.title);
  if (name === 'contender') return isIn(runs.contender);
  if (name === 'model') return isIn(sql`coalesce(${runs.model}, 'none')`);
  const named = and(
    isIn(sql`${suites.name} || ' ' || ${suites.id}`),
    sharedOnly ? ne(suites.sharing, 'private') : undefined,
  );
  return sql`${runs.suiteId} in (select ${suites.id} from ${suites} where ${named})`;
}

/** One table that holds matches. */
interface Source {
  from: SQLWrapper;
  seq: SQLWrapper;
  where: SQL | undefined;
}

function sourcesOf(query: RunQuery): Source[] {
  const { byPart = [] } = query;
  const from = query.from ? Date.parse(query.from) : 0;
  const to = query.to ? Date.parse(query.to) + (query.to.includes('T') ? 0 : DAY_MS - 1) : Infinity;
  const whole = FACETS.filter((name) => !byPart.some((partial) => partial === name));
  const facets = [
    ...whole.flatMap((name) => (query[name] ? `0${name}${Buffer.from(query[name]).toString('hex')}` : [])),
    ...(query.sharedOnly ? ['0shared'] : []),
    ...(query.failuresOnly ? ['0failure'] : []),
  ];
  const terms = [
    ...facets.map((token) => `facets: ${token}`),
    ...(query.from || query.to ? [dateTerm(from, to)] : []),
    ...(query.q?.trim() ? wordTerms(query.q) : []),
  ];
  // What no token can say. A date's tokens stand for whole days.
  const ofRow = and(
    query.from?.includes('T') ? gte(runs.createdAt, from) : undefined,
    query.to?.includes('T') ? lte(runs.createdAt, to) : undefined,
    ...byPart.map((name) => holdsPart(name, query)),
  );
  if (terms.length === 0) return [{ from: runs, seq: runs.seq, where: ofRow }];
  return INDEXES.map((index) => ({
    // A cross join keeps the index as the outer loop.
    from: ofRow ? sql`${index} cross join ${runs} on ${runs.seq} = ${index.rowid}` : index,
    seq: index.rowid,
    where: and(sql`${index} match ${terms.join(' AND ')}`, ofRow),
  }));
}

/** A condition on `runs` that picks those of the span that the query matches. */
export function matching(query: RunQuery, { before, after, limit }: Span): SQL {
  const order = after === undefined ? sql`desc` : sql`asc`;
  const walks = sourcesOf(query).map(({ from, seq, where }) => {
    const conditions = and(
      where,
      // D1 binds numbers as reals, and FTS5 seeks only to an integer.
      before === undefined ? undefined : sql`${seq} < cast(${before} as integer)`,
      after === undefined ? undefined : sql`${seq} > cast(${after} as integer)`,
    );
    return sql`select * from (select ${seq} from ${from} where ${conditions ?? sql`true`} order by ${seq} ${order} limit ${limit})`;
  });
  return sql`${runs.seq} in (${sql.join(walks, sql` union all `)} order by 1 ${order} limit ${limit})`;
}

/** A query for the `total` of matches. */
export function counting(query: RunQuery): SQL {
  const counts = sourcesOf(query).map(
    ({ from, where }) => sql`(select count(*) from ${from}${where && sql` where ${where}`})`,
  );
  return sql`select ${sql.join(counts, sql` + `)} as total`;
}
