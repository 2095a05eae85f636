import { clip } from '#core/text/describe.ts';
import type { CheckState, ChecksResult, RemoteCheck } from '#core/receipt/task-record.ts';

/** Each follows a check's name. */
const PHRASES: Record<CheckState, string> = {
  pending: 'has not finished',
  waiting: 'awaits approval',
  passed: 'passed',
  failed: 'failed',
  skipped: 'was skipped',
  cancelled: 'was cancelled',
  unstarted: 'could not start',
};

/** Names each check that has not passed, and how it stands. */
export function exceptionsIn(checks: RemoteCheck[], wording: Partial<typeof PHRASES> = {}): string {
  const phrases = checks
    .filter(({ state }) => state !== 'passed')
    .map(({ name, state }) => `${name} ${wording[state] ?? PHRASES[state]}`);
  return clip([...new Set(phrases)].join(', '), 500);
}

/** What may be said of a published pull request's checks, as a clause. */
export function checksSummary({ state, checks, partial }: ChecksResult): string {
  if (state === 'none') return 'it has no checks';
  const exceptions = exceptionsIn(checks, state === 'unreadable' ? { pending: 'was not seen' } : {});
  const aside = exceptions && ` (${exceptions})`;
  if (state === 'unreadable') return `the GitHub token may not read its checks${aside}`;

  const required = checks.filter((check) => check.required);
  const deciding = required.length > 0 ? required : checks;
  const which = required.length > 0 && exceptions ? 'its required checks' : 'its checks';
  const ran = deciding.some((check) => check.state === 'passed');
  const limit = partial && required.length === 0 ? ', as far as the GitHub token may read them' : '';
  return ran ? `${which} passed${limit}${aside}` : `${which} did not run${limit}${aside}`;
}
