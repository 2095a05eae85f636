import type { TaskReceipt } from '#core/receipt/task-record.ts';
import type { Molt } from '../support/molt.ts';

/** A project whose check passes once answer.txt says 42. */
export const PROJECT = { 'answer.txt': '41\n', 'check.sh': 'cat answer.txt; grep -q 42 answer.txt\n' };
export const FIX = 'echo 42 > answer.txt';

/** A config for the `command` agent. */
export const taskFor = (repo: string | string[], agentCommand: string, more: object = {}) => ({
  repos: [repo].flat(),
  prompt: 'Fix the answer',
  agentHarness: 'command',
  agentCommand,
  ...more,
});

export const runTask = (app: Molt, ...task: Parameters<typeof taskFor>): Promise<TaskReceipt> =>
  app.json('POST', '/api/tasks?wait=1', taskFor(...task));

export const receiptOf = async (app: Molt, id: string) =>
  (await app.follow(id)).receipt as unknown as TaskReceipt;

export const promptsOf = ({ transcript }: TaskReceipt): string[] =>
  transcript.flatMap((entry) => (entry.type === 'prompt' ? entry.text : []));

export const saidIn = ({ transcript }: TaskReceipt): string =>
  transcript.map((entry) => (entry.type === 'text' ? entry.text : '')).join('');

/** The verdict with its message, so that a failing test shows why. */
export const endingOf = ({ verdict, reason, message }: TaskReceipt): string =>
  `${reason ?? verdict}: ${message}`;
