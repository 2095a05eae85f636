import { desc } from 'drizzle-orm';
import type { CsvCell } from '#core/text/csv.ts';
import { listAudit } from './audit.ts';
import type { Database } from './client.ts';
import { matching, type RunQuery } from './run-search.ts';
import { summaryOf } from './runs.ts';
import { runs } from './schema/runs.ts';
import { dailySpending } from './spending.ts';

const PAGE_SIZE = 1_000;

export interface Exported {
  columns: string[];
  /** Newest first, a page at a time. */
  pages(db: Database, filter: RunQuery): AsyncGenerator<Record<string, CsvCell>[]>;
}

export const EXPORTS = {
  runs: {
    columns: [
      ...['id', 'createdAt', 'kind', 'title', 'status', 'verdict', 'reason', 'message', 'agent', 'model'],
      ...['fault', 'owner', 'suiteId', 'shared', 'ms', 'inputTokens', 'outputTokens', 'costUsd', 'contender'],
    ],
    async *pages(db, filter) {
      for (let before: number | undefined; ;) {
        const rows = await db
          .select()
          .from(runs)
          .where(matching(filter, { before, limit: PAGE_SIZE }))
          .orderBy(desc(runs.seq));
        yield rows.map((run) => ({ ...run, ...summaryOf(run, { member: true }) }));
        if (rows.length < PAGE_SIZE) return;
        before = rows.at(-1)?.seq;
      }
    },
  },
  spending: {
    columns: [
      'day',
      'model',
      'usd',
      'tokens',
      'heldUsd',
      'heldTokens',
      'unpricedTokens',
      'unreportedRequests',
    ],
    async *pages(db) {
      yield (await dailySpending(db)).map((row) => ({ ...row }));
    },
  },
  audit: {
    columns: ['at', 'actor', 'actorId', 'request', 'detail'],
    async *pages(db) {
      for (let cursor: number | undefined; ;) {
        const { entries, next } = await listAudit(db, cursor, PAGE_SIZE);
        yield entries.map((entry) => ({ ...entry, at: new Date(entry.at).toISOString() }));
        if (next === null) return;
        cursor = next;
      }
    },
  },
} satisfies Record<string, Exported>;
