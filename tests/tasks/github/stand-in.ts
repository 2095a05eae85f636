import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { listen } from '../../support/listen.ts';
import { tempFolder } from '../../support/molt.ts';
import { bareRepo, branchesOf, git, type Files } from '../git.ts';
import { checkRunsOf, jobsOf, workflowRunsOf, type WorkflowRun } from './actions.ts';
import { check, complete, OPERATIONS, type Json } from './schema.ts';

export const GITHUB_TOKEN = 'made-up-github-token';
const LOGIN = 'molt-bot';

/** Without the `workflow` scope, a token may push only workflow files that some branch already has. */
const WORKFLOW_GUARD = `#!/bin/sh
workflows() { git ls-tree -r "$1" .github/workflows/; }
known=$(for branch in $(git for-each-ref --format='%(refname)'); do workflows "$branch"; done)
file=$(workflows "$3" | grep -vxF "$known" | cut -f2 | head -n 1)
[ -z "$file" ] && exit
echo "refusing to allow a Personal Access Token to create or update workflow \\\`$file\\\` without \\\`workflow\\\` scope"
exit 1
`;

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
  /** The types of rule in a ruleset on all branches, and whether the token may bypass it. */
  everywhere: string[];
  bypass: 'always' | 'never';
  /** A fine-grained token, which cannot be given the right to read check runs. */
  fineGrained: boolean;
  /** For a fork. */
  upstream?: Hosted;
  /** The operations that counted against the rate limit. */
  counted: string[];
  /** Asked once for each time that the commit's workflow runs are listed. */
  workflowRuns(sha: string): WorkflowRun[];
  /** Those of other apps than GitHub Actions. */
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
  const actions = new Map<Hosted, WorkflowRun[]>();

  function host(name: string, options: Partial<Hosted> = {}): Hosted {
    const repo: Hosted = {
      ...{ name, path: join(root, `${name}.git`), pulls: [], writable: true, private: false, jobLog: '' },
      ...{
        protected: [],
        required: [],
        ruled: [],
        everywhere: [],
        bypass: 'never',
        fineGrained: false,
        counted: [],
        workflowRuns: () => [],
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

  function page(key: string, all: Json[], { address, page = 1, per_page = 30 }: Json): Answer {
    const end = page * per_page;
    const next = new URL(address);
    next.searchParams.set('page', String(Number(page) + 1));
    const body = { total_count: all.length, [key]: all.slice(end - per_page, end) };
    return [200, body, end < all.length ? { link: `<${next}>; rel="next"` } : {}];
  }

  function rest(id: string, repo: Hosted, params: Json, body: Json): Answer {
    const pull = repo?.pulls[(params.pull_number ?? params.issue_number) - 1] as Pull;
    switch (id) {
      case 'users/get-authenticated':
        return [200, { login: LOGIN, id: 7 }];
      case 'repos/get':
        return [200, shown(repo)];
      case 'repos/get-branch': {
        const protection = { required_status_checks: { contexts: repo.required, checks: [] } };
        const isProtected = repo.protected.includes(params.branch) || repo.everywhere.length > 0;
        return [200, { name: params.branch, protected: isProtected, protection }];
      }
      case 'repos/get-branch-rules': {
        const required_status_checks = repo.ruled.map((context) => ({ context }));
        const parameters = { required_status_checks, strict_required_status_checks_policy: false };
        const checks = repo.ruled.length > 0 ? [{ type: 'required_status_checks', parameters }] : [];
        return [200, [...checks, ...repo.everywhere.map((type) => ({ type, ruleset_id: 1 }))]];
      }
      case 'repos/get-repo-ruleset':
        return [200, { id: 1, name: 'All branches', current_user_can_bypass: repo.bypass }];
      case 'repos/merge-upstream':
        try {
          git(repo.path, 'fetch', repo.upstream!.path, `${body.branch}:${body.branch}`);
          return [200, { merge_type: 'fast-forward' }];
        } catch {
          return [409];
        }
      case 'git/delete-ref':
        git(repo.path, 'update-ref', '-d', `refs/${params.ref}`);
        return [204];
      case 'repos/create-fork': {
        const name = `${LOGIN}/${params.repo}`;
        const fork = repos.get(name) ?? host(name, { upstream: repo });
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
      case 'actions/list-workflow-runs-for-repo':
        actions.set(repo, repo.workflowRuns(params.head_sha));
        return page('workflow_runs', workflowRunsOf(actions.get(repo)!), params);
      case 'actions/list-jobs-for-workflow-run':
        return page('jobs', jobsOf(actions.get(repo)!, Number(params.run_id)), params);
      case 'checks/list-for-ref':
        return page(
          'check_runs',
          [...checkRunsOf(actions.get(repo) ?? []), ...repo.checkRuns(params.ref)],
          params,
        );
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
    const params = { address, ...query, ...Object.fromEntries(inPath) };
    const repo = repos.get(`${params.owner}/${params.repo}`);
    if (params.repo && !repo) return [404, { message: 'Not Found' }];
    const intercepted = await repo?.intercept(operation.id);
    if (intercepted) return intercepted;
    if (repo?.fineGrained && operation.id.startsWith('checks/')) {
      repo.counted.push(operation.id);
      return [403, { message: 'Resource not accessible by personal access token' }];
    }
    const [status, given, headers] = rest(operation.id, repo!, params, body);
    if (!(status in operation.responses)) throw new Error(`never answers ${status}`);
    const reply = given && complete(operation.responses[status], given);
    if (reply) check('the reply', operation.responses[status], reply);
    const etag = `W/"${hash('sha256', JSON.stringify(reply ?? null))}"`;
    if (request.headers['if-none-match'] === etag) return [304, undefined, { etag }];
    repo?.counted.push(operation.id);
    return [status, reply, { ...headers, ...(request.method === 'GET' && status === 200 && { etag }) }];
  }

  async function serveGit(request: IncomingMessage, address: URL): Promise<Answer> {
    const [, name = '', kind] = /^\/(.+?)\.(git|log)/.exec(address.pathname) ?? [];
    const repo = repos.get(name);
    if (repo && kind === 'log') return [200, Buffer.from(repo.jobLog)];
    if (!repo || !existsSync(repo.path)) return [404];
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
    host,
    env: { GITHUB_TOKEN, GITHUB_SERVER_URL: url },
    create(files: Files, options: Partial<Hosted> = {}): Hosted {
      const repo = host(`acme/project${repos.size + 1}`, options);
      bareRepo(files, repo.path);
      return repo;
    },
    /** The fork that the token's owner made of `upstream`, as that is now. */
    fork(upstream: Hosted): Hosted {
      const fork = host(`${LOGIN}/${upstream.name.split('/')[1]}`, { upstream });
      git(root, 'clone', '--bare', upstream.path, fork.path);
      writeFileSync(join(fork.path, 'hooks/update'), WORKFLOW_GUARD, { mode: 0o755 });
      return fork;
    },
  };
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
