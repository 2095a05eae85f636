import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { listen } from '../../support/listen.ts';
import { tempFolder } from '../../support/molt.ts';
import { bareRepo, branchesOf, git, type Files } from '../git.ts';
import { check, complete, OPERATIONS, type Json } from './schema.ts';

export const GITHUB_TOKEN = 'made-up-github-token';
const LOGIN = 'molt-bot';

export interface Pull {
  number: number;
  head: string;
  base: string;
  title: string;
  body: string | null;
  state?: 'open' | 'closed';
  labels?: string[];
  reviewers?: string[];
}

export interface Hosted {
  name: string;
  path: string;
  pulls: Pull[];
  writable: boolean;
  private: boolean;
  protected: string[];
  /** Required by branch protection, and by a ruleset. */
  required: string[];
  ruled: string[];
  checkRuns(sha: string): Json[];
  statuses(sha: string): Json[];
  jobLog: string;
  /** Sees each request first, by operation id or as `push`, and may answer in its place. */
  intercept(operation: string): Answer | undefined | Promise<Answer | undefined>;
}

type Answer = [status: number, body?: Json, headers?: Record<string, string>];

/** Real git over HTTP, and the REST routes that Molt uses. What goes in and out is held to GitHub's OpenAPI description. */
export async function startGitHub() {
  const root = tempFolder();
  const repos = new Map<string, Hosted>();
  const violations: string[] = [];

  function host(name: string, options: Partial<Hosted> = {}): Hosted {
    const repo: Hosted = {
      ...{ name, path: join(root, `${name}.git`), pulls: [], writable: true, private: false, jobLog: '' },
      ...{
        protected: [],
        required: [],
        ruled: [],
        checkRuns: () => [],
        statuses: () => [],
        intercept: () => undefined,
      },
      ...options,
    };
    repos.set(name, repo);
    return repo;
  }

  const shown = ({ name, writable, private: hidden }: Hosted) => ({
    ...{ full_name: name, name: name.split('/')[1], owner: { login: name.split('/')[0] }, private: hidden },
    permissions: { admin: false, pull: true, push: writable },
  });
  const shownPull = (repo: Hosted, { number, title, body, base, state = 'open' }: Pull) => ({
    state,
    base: { ref: base },
    number,
    title,
    body,
    html_url: `${url}/${repo.name}/pull/${number}`,
  });

  function rest(id: string, repo: Hosted, params: Json, body: Json): Answer {
    const pull = repo?.pulls[(params.pull_number ?? params.issue_number) - 1] as Pull;
    switch (id) {
      case 'users/get-authenticated':
        return [200, { login: LOGIN, id: 7 }];
      case 'repos/get':
        return [200, shown(repo)];
      case 'repos/get-branch': {
        const protection = { required_status_checks: { contexts: repo.required, checks: [] } };
        return [200, { name: params.branch, protected: repo.protected.includes(params.branch), protection }];
      }
      case 'repos/get-branch-rules': {
        const required_status_checks = repo.ruled.map((context) => ({ context }));
        const parameters = { required_status_checks, strict_required_status_checks_policy: false };
        return [200, repo.ruled.length > 0 ? [{ type: 'required_status_checks', parameters }] : []];
      }
      case 'repos/create-fork': {
        const name = `${LOGIN}/${params.repo}`;
        const fork = repos.get(name) ?? host(name);
        // As on GitHub, the answer comes before the fork does.
        if (!existsSync(fork.path)) setTimeout(() => git(root, 'clone', '--bare', repo.path, fork.path), 500);
        return [202, shown(fork)];
      }
      case 'pulls/list':
        return [
          200,
          repo.pulls
            .filter(
              ({ head, state = 'open' }) => head === params.head && ['all', state].includes(params.state),
            )
            .map((one) => shownPull(repo, one)),
        ];
      case 'pulls/create': {
        const [owner, branch] = body.head.split(':');
        const exists = branchesOf(repos.get(`${owner}/${params.repo}`)!.path).includes(branch);
        if (!exists || repo.pulls.some(({ head, state }) => head === body.head && state !== 'closed'))
          return [422, { message: 'Validation Failed' }];
        repo.pulls.push({ ...body, number: repo.pulls.length + 1 });
        return [201, shownPull(repo, repo.pulls.at(-1)!)];
      }
      case 'pulls/get':
      case 'pulls/update':
        return [200, shownPull(repo, Object.assign(pull, body))];
      case 'pulls/request-reviewers':
        return [201, shownPull(repo, Object.assign(pull, { reviewers: body.reviewers }))];
      case 'issues/add-labels':
        pull.labels = body.labels;
        return [200, []];
      case 'checks/list-for-ref': {
        const check_runs = repo.checkRuns(params.ref);
        return [200, { total_count: check_runs.length, check_runs }];
      }
      case 'repos/list-commit-statuses-for-ref':
        return [200, repo.statuses(params.ref)];
      default:
        return [302, undefined, { location: `${url}/${repo.name}.log` }];
    }
  }

  async function serveApi(request: IncomingMessage, address: URL): Promise<Answer> {
    const route = (path: string) =>
      new RegExp(`^/api/v3${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`).exec(address.pathname);
    const operation = OPERATIONS.find(({ method, path }) => method === request.method && route(path));
    if (!operation) throw new Error('is not a route of the extract');
    const query = Object.fromEntries(address.searchParams);
    const unknown = Object.keys(query).find((name) => !operation.query.includes(name));
    if (unknown) throw new Error(`has no parameter ${unknown}`);
    const sent = await text(request);
    const body = sent ? JSON.parse(sent) : undefined;
    if (body) check('the request', operation.request, body);
    if (request.headers.authorization !== `token ${GITHUB_TOKEN}`)
      return [401, { message: 'Bad credentials' }];

    const inPath = Object.entries(route(operation.path)?.groups ?? {}).map(([name, value]) => [
      name,
      decodeURIComponent(value),
    ]);
    const params = { ...query, ...Object.fromEntries(inPath) };
    const repo = repos.get(`${params.owner}/${params.repo}`);
    if (params.repo && !repo) return [404, { message: 'Not Found' }];
    const intercepted = await repo?.intercept(operation.id);
    if (intercepted) return intercepted;
    const [status, given, headers] = rest(operation.id, repo!, params, body);
    if (!(status in operation.responses)) throw new Error(`never answers ${status}`);
    const reply = given && complete(operation.responses[status], given);
    if (reply) check('the reply', operation.responses[status], reply);
    return [status, reply, headers];
  }

  async function serveGit(request: IncomingMessage, address: URL): Promise<Answer> {
    const [, name = '', kind] = /^\/(.+?)\.(git|log)/.exec(address.pathname) ?? [];
    const repo = repos.get(name);
    if (!repo || !existsSync(repo.path)) return [404];
    if (kind === 'log') return [200, Buffer.from(repo.jobLog)];
    const pushing = address.href.includes('git-receive-pack');
    const known = request.headers.authorization === `Basic ${btoa(`x-access-token:${GITHUB_TOKEN}`)}`;
    if (!known && (pushing || repo.private)) return [401];
    if (pushing && !repo.writable) return [403];
    const intercepted = await repo.intercept(pushing && request.method === 'POST' ? 'push' : 'git');
    if (intercepted) return intercepted;

    const backend = spawn('git', ['http-backend'], {
      env: {
        ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: LOGIN },
        ...{
          PATH_INFO: address.pathname,
          QUERY_STRING: address.search.slice(1),
          REQUEST_METHOD: request.method,
        },
        CONTENT_TYPE: request.headers['content-type'],
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      },
    });
    request.pipe(backend.stdin).on('error', () => {});
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      output
        .toString('utf8', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    return [parseInt(headers.Status ?? '200'), output.subarray(end + 4), headers];
  }

  const { url, close } = await listen(async (request: IncomingMessage, response: ServerResponse) => {
    const address = new URL(request.url!, url);
    const [status, body, headers] = await (address.pathname.startsWith('/api/') ? serveApi : serveGit)(
      request,
      address,
    ).catch((error): Answer => {
      violations.push(`${request.method} ${address.pathname}: ${error.message}`);
      return [400, { message: error.message }];
    });
    const raw = !body || Buffer.isBuffer(body);
    response
      .writeHead(status, { ...(!raw && { 'content-type': 'application/json' }), ...headers })
      .end(raw ? body : JSON.stringify(body));
  });

  return {
    url,
    close,
    repos,
    violations,
    env: { GITHUB_TOKEN, GITHUB_SERVER_URL: url },
    create(files: Files, options: Partial<Hosted> = {}): Hosted {
      const repo = host(`acme/project${repos.size + 1}`, options);
      bareRepo(files, repo.path);
      return repo;
    },
  };
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
