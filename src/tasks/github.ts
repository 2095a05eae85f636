import type { Octokit } from '@octokit/rest';
import { clip } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Settings } from '#core/settings/settings.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { conditionalFetch } from './conditional-fetch.ts';
import { Outage } from './endings.ts';
import { githubServer, githubToken, type GitHubName } from './remote.ts';

const LONGEST_WAIT_SECONDS = 900;
const RETRIES = 2;
const REQUEST_MS = 60_000;

/** How GitHub refuses what a token may not read. */
export const HIDDEN = [403, 404];

/** GitHub's REST API, as the server's token. Only the referee calls it. */
export class GitHub {
  readonly #settings: Settings;
  readonly #note: (text: string) => void;
  #client: Promise<Octokit> | undefined;

  constructor(settings: Settings, note: (text: string) => void = () => {}) {
    this.#settings = settings;
    this.#note = note;
  }

  /** `doing` completes "GitHub would not …". Throws a Halt. */
  async ask<T>(doing: string, request: (client: Octokit) => Promise<T>): Promise<T> {
    return (await this.askUnless([], doing, request)) as T;
  }

  /** As `ask`, but null when GitHub refuses with one of these statuses. A rate limit is never such a refusal. */
  async askUnless<T>(
    statuses: number[],
    doing: string,
    request: (client: Octokit) => Promise<T>,
  ): Promise<T | null> {
    const client = await (this.#client ??= this.#connect());
    try {
      return await request(client);
    } catch (error) {
      const { status = 500 } = error as { status?: number };
      const said = messageOf(error).replace(/ - https:\S+$/, '');
      const message = `GitHub would not ${doing} (${status}: ${clip(said, 300)}).`;
      if (status >= 500 || status === 429 || /rate limit/i.test(said)) throw new Outage(message);
      if (statuses.includes(status)) return null;
      const fix =
        status === 401 ? 'Replace the GitHub token.' : 'Check the name, and what the GitHub token may do.';
      throw new Halt('repo_unavailable', `${message} ${fix}`);
    }
  }

  /** Null for a token that belongs to an app. */
  user(): Promise<{ login: string; id: number | bigint } | null> {
    return this.askUnless(
      [403],
      'accept the token',
      async ({ rest }) => (await rest.users.getAuthenticated()).data,
    );
  }

  /** True under any ruleset too, even one that would allow a push. */
  async isProtected(name: GitHubName | null, branch: string): Promise<boolean> {
    if (!name) return false;
    const { data } = await this.ask(`show ${branch}`, ({ rest }) =>
      rest.repos.getBranch({ ...name, branch }),
    );
    return data.protected;
  }

  async #connect(): Promise<Octokit> {
    const [{ Octokit }, { retry }, { throttling }] = await Promise.all([
      import('@octokit/rest'),
      import('@octokit/plugin-retry'),
      import('@octokit/plugin-throttling'),
    ]);
    const onLimit = (seconds: number, _options: object, _client: object, retries: number): boolean => {
      const waits = retries < RETRIES && seconds <= LONGEST_WAIT_SECONDS;
      if (waits) this.#note(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
      return waits;
    };
    const { GITHUB_API_URL, GITHUB_SERVER_URL } = this.#settings;
    const enterprise = githubServer(this.#settings) !== 'https://github.com';
    const quiet = (): void => {};
    return new (Octokit.plugin(retry, throttling))({
      auth: githubToken(this.#settings),
      baseUrl: GITHUB_API_URL ?? (enterprise ? `${GITHUB_SERVER_URL}/api/v3` : 'https://api.github.com'),
      userAgent: 'molt',
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
      request: {
        fetch: conditionalFetch((url, init) =>
          fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) }),
        ),
      },
      // 429 is left to throttling, which obeys retry-after.
      retry: { retries: RETRIES, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
      // A queue of its own: a Durable Object must not wait on another's timers.
      throttle: { id: randomId(), onRateLimit: onLimit, onSecondaryRateLimit: onLimit },
    });
  }
}
