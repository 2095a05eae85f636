import type { Attachment } from '#core/protocol/agent.ts';
import type { Patch } from '#core/protocol/operations.ts';
import type {
  CommandRecord,
  FileChange,
  TaskPhase,
  RepoResult,
  TaskLink,
} from '#core/receipt/task-record.ts';
import type { Reason } from '#core/receipt/verdict.ts';
import type { Run, RunSpec } from '#runs/run.ts';
import type { TaskConfig } from './config.ts';
import { withoutLogins, type Remote } from './remote.ts';

/** All that decides a repository task, fixed when it is accepted. It holds none of the server's secrets. */
export interface TaskSpec extends RunSpec {
  kind: 'repo';
  config: Omit<TaskConfig, 'images'> & { images: [] };
  remotes: Remote[];
  attachments: Attachment[];
  origin: TaskLink | null;
}

export interface Command {
  command: string;
  /** Relative to the workspace. */
  dir: string;
  /** The folder of the repository that it is for, or null when it is for all. */
  repo: string | null;
}

/** One commit, as the publisher made it from the agent's patch. */
export interface Commit {
  parent: string;
  commit: string;
  files: FileChange[];
  diff: string;
  warnings: string[];
  verifiedBy: string[];
}

export interface Repo extends Pick<RepoResult, 'dir' | 'baseBranch' | 'branch' | 'pullRequest' | 'checks'> {
  remote: Remote;
  /** Where the branch is pushed: `remote`, or a fork of it. */
  target: Remote;
  /** The branch that the pull request asks to merge into. */
  mergeInto: string;
  /** True when `branch` is at `target`, having been there from the start or been pushed. */
  exists: boolean;
  /** The newest commit known of the branch, or of the base until the branch exists. */
  head: string;
  /** The agent's work that is not pushed yet, and the commit that it makes. */
  patch: Patch | null;
  pending: Commit | null;
  pushed: Commit[];
}

export interface TaskFailure {
  reason: Reason;
  message: string;
  /** Whether a repository was out of reach for a cause that may pass. */
  outage: boolean;
}

/** Stored after each step, so that a restart goes on from there. */
export interface TaskState {
  /** Null once there is nothing left to do. */
  phase: TaskPhase | null;
  visits: Partial<Record<TaskPhase, number>>;
  repos: Repo[];
  author: { name: string; email: string; date: string };
  setup: Command[];
  verify: Command[];
  /** What the agent's next turn is told about its last. */
  feedback: string | null;
  /** Times that the task has gone back: for verification since the last push, for checks, and for a moved branch. */
  setbacks: Record<'verify' | 'checks' | 'moved', number>;
  commands: CommandRecord[];
  /** What cut the last turn short, if anything did. `final` rules out another turn. */
  cutShort?: { reason: Reason; message: string; final: boolean };
  /** The end of the last turn's output, for a follow-up. */
  agentLog: string;
  /** Stored before a re-run is queued, so that a restart cannot go on beside it. */
  failure: TaskFailure | null;
  next: TaskLink | null;
}

export type TaskRun = Run<TaskSpec, TaskState>;

export function initialState(): TaskState {
  return {
    phase: 'prepare',
    visits: {},
    repos: [],
    author: { name: 'Molt', email: 'molt@localhost', date: `${Math.floor(Date.now() / 1_000)} +0000` },
    setup: [],
    verify: [],
    feedback: null,
    setbacks: { verify: 0, checks: 0, moved: 0 },
    commands: [],
    agentLog: '',
    failure: null,
    next: null,
  };
}

export const changesOf = ({ pushed, pending }: Repo): Commit[] => (pending ? [...pushed, pending] : pushed);

export function resultOf(repo: Repo): RepoResult {
  const { remote, target, dir, baseBranch, branch, pushed, pullRequest, checks } = repo;
  const changes = changesOf(repo);
  const files = new Map<string, FileChange>();
  for (const file of changes.flatMap((change) => change.files)) {
    if (file.status !== 'modified' || !files.has(file.path)) files.set(file.path, file);
  }
  return {
    url: withoutLogins(remote.url),
    dir,
    baseBranch,
    branch,
    fork: target.github && target.url !== remote.url ? `${target.github.owner}/${target.github.repo}` : null,
    files: [...files.values()],
    verifiedBy: changes.at(-1)?.verifiedBy ?? [],
    warnings: [...new Set(changes.flatMap((change) => change.warnings))],
    commit: pushed.at(-1)?.commit ?? null,
    pullRequest,
    checks,
  };
}
