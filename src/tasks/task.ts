import { posix } from 'node:path';
import type { TaskPhase } from '#core/receipt/task-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { GitHub } from './github.ts';
import { Publisher } from './publisher.ts';
import { Secrets } from '#runs/secrets.ts';
import { withoutLogins } from './remote.ts';
import { resultOf, type Repo, type TaskSpec, type TaskState } from './state.ts';
import type { TaskRun } from './state.ts';

/** What a phase came to, and which comes next. Null ends the task. */
export interface PhaseResult {
  next: TaskPhase | null;
  status?: 'failed' | 'skipped';
}

const MOST_MOVES = 3;

/** What the phases of one task share. */
export class Task {
  readonly run: TaskRun;
  readonly state: TaskState;
  readonly config: TaskSpec['config'];
  readonly secrets: Secrets;
  readonly publisher: Publisher;
  readonly github: GitHub;

  constructor(run: TaskRun, proxyToken: string | null) {
    const logins = run.spec.remotes
      .map(({ url }) => URL.parse(url))
      .map((url) => url?.password || url?.username);
    this.run = run;
    this.state = run.state;
    this.config = run.spec.config;
    this.secrets = new Secrets(run.settings, [proxyToken, ...logins], withoutLogins);
    this.publisher = new Publisher(run);
    this.github = new GitHub(run.settings, (text) => this.note(text));
  }

  /** Where the agent and the config's own commands start. */
  get workDir(): string {
    return this.run.spec.remotes.length > 1 ? '.' : posix.join('repo', this.config.targetSubdir);
  }

  tell(repo: Repo, text: string): void {
    this.run.emit({ type: 'repo', text, repo: resultOf(repo) });
  }

  note(text: string): void {
    this.run.emit({ type: 'note', text: this.secrets.hide(text) });
  }

  /** Goes back a step because others have pushed, unless they keep doing so. */
  overtaken(next: TaskPhase): PhaseResult {
    if (++this.state.setbacks.moved <= MOST_MOVES) return { next, status: 'failed' };
    throw new Halt(
      'repo_unavailable',
      'The branch kept moving while the task worked. Run it again when it is quieter.',
    );
  }
}
