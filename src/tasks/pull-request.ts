import { codeBlock, fenceFor } from '#core/text/markdown.ts';
import { clip } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { titleOf } from './naming.ts';
import type { GitHubName } from './remote.ts';
import { resultOf, type Repo } from './state.ts';
import type { Task } from './task.ts';

const PROMPT_CHARS = 20_000;
const MOST_WARNINGS = 40;
const BODY_CHARS = 65_536;

interface Pull {
  number: number;
  html_url: string;
  state: string;
  body: string | null;
  base: { ref: string };
}

/** Text as Markdown code, in which nothing is a link, a mention or a command to close an issue. */
function code(text: string, block = false): string {
  if (block) return codeBlock(text, 'text');
  const fence = fenceFor(text, 1);
  return `${fence} ${clip(text.replace(/\s+/g, ' '), 300)} ${fence}`;
}

function description({ config, run, state }: Task, repo: Repo): string {
  const { verifiedBy, warnings } = resultOf(repo);
  const listed = warnings.slice(0, MOST_WARNINGS).map((warning) => `- ${code(warning)}`);
  if (warnings.length > listed.length) listed.push(`- and ${warnings.length - listed.length} more`);
  return [
    config.prBody,
    state.cutShort && '**The agent did not finish its turn, so this change may be incomplete.**',
    '### Verification',
    verifiedBy.length > 0
      ? `${verifiedBy.map((command) => code(command)).join(' and ')} exited with 0 on this commit, in a fresh sandbox, before it was pushed.`
      : 'This change is **unverified**: the task had no command to verify it with, so none was run.',
    listed.length > 0 && `### Deleted or skipped tests\n\n${listed.join('\n')}`,
    '### Task',
    code(clip(config.prompt, PROMPT_CHARS), true),
    `Made by the ${run.spec.agent} agent, and published by Molt.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const markOf = (runId: string): string => `<!-- molt ${runId.slice(0, 8)} -->`;

/** The body with this task's part added or replaced. What people and other tasks wrote stays. */
function withSection(body: string, runId: string, text: string): string {
  const mark = markOf(runId);
  const [before = '', , after = ''] = body.split(mark);
  return [before.trimEnd(), mark, text, mark, after.trimStart()].join('\n\n').trim();
}

/** Labels and reviewers are a courtesy, which a fork's author may not extend. */
async function decorate(task: Task, name: GitHubName, number: number): Promise<void> {
  const { github, config } = task;
  const { labels } = config;
  const reviewers = config.reviewers.filter((login) => !login.includes('/'));
  const team_reviewers = config.reviewers.flatMap((login) => login.split('/')[1] ?? []);
  const warn = (error: unknown): void => task.note(messageOf(error));
  if (labels.length > 0)
    await github
      .ask('add the labels', ({ rest }) => rest.issues.addLabels({ ...name, issue_number: number, labels }))
      .catch(warn);
  if (config.reviewers.length > 0)
    await github
      .ask('ask for reviews', ({ rest }) =>
        rest.pulls.requestReviewers({ ...name, pull_number: number, reviewers, team_reviewers }),
      )
      .catch(warn);
}

/** Updates the branch's pull request, and opens one only if it has none. */
export async function openPullRequest(task: Task, repo: Repo, name: GitHubName): Promise<void> {
  const { github, run, config } = task;
  const head = `${repo.target.github?.owner}:${repo.branch}`;
  const bodyFrom = (body: string | null): string => withSection(body ?? '', run.id, description(task, repo));
  const known = repo.pullRequest?.number;
  const find = (): Promise<Pull | undefined> =>
    github.ask('list pull requests', async ({ rest }) => {
      if (known) return (await rest.pulls.get({ ...name, pull_number: known })).data;
      const pulls: Pull[] = (await rest.pulls.list({ ...name, head, state: 'all', per_page: 100 })).data;
      // This task's own may have been closed or merged while the server was down.
      return (
        pulls.find(({ body }) => body?.includes(markOf(run.id))) ??
        pulls.find(({ state }) => state === 'open')
      );
    });

  let pull = await find();
  const existed = Boolean(pull);
  if (pull) {
    const [pull_number, body] = [pull.number, bodyFrom(pull.body)];
    const title = config.prTitle && titleOf(config);
    if (body.length > BODY_CHARS)
      task.note("The pull request's description is full, so it says nothing of this task.");
    else
      await github.ask('update the pull request', ({ rest }) =>
        rest.pulls.update({ ...name, pull_number, body, title }),
      );
  } else {
    const fields = { ...name, head, base: repo.mergeInto, title: titleOf(config), body: bodyFrom(null) };
    try {
      pull = (
        await github.ask(`open a pull request for the pushed branch ${repo.branch}`, ({ rest }) =>
          rest.pulls.create(fields),
        )
      ).data;
    } catch (error) {
      // A request whose answer was lost may have opened it all the same.
      pull = error instanceof Halt ? await find() : undefined;
      if (!pull) throw error;
    }
  }
  if (!known) await decorate(task, name, pull.number);
  repo.mergeInto = pull.base.ref;
  repo.pullRequest = { number: pull.number, url: pull.html_url };
  run.save();
  task.tell(repo, `${existed ? 'updated' : 'opened'} ${pull.html_url}`);
}
