import { showExit } from '#core/text/figures.ts';
import type { CommandRecord } from '#core/receipt/task-record.ts';
import { withoutLogins } from './remote.ts';
import { overlayOf } from './response-modes.ts';
import type { Task } from './task.ts';

const FAILURE_CHARS = 6_000;

export function commandFailure({ purpose, command, exitCode, output }: CommandRecord): string {
  return `The ${purpose} command \`${command}\` ${showExit(exitCode)} on your change. The end of its output:\n\n${output.slice(-FAILURE_CHARS).toWellFormed()}`;
}

/** A turn starts with no memory of the last, so each prompt has the whole task. */
export function agentPrompt({ config, state }: Task, conflicts: string[]): string {
  const { repos, verify, feedback } = state;
  const layout = repos.map(({ dir, remote }) => `- ${dir}/ is ${withoutLogins(remote.url)}`);
  const focus = config.targetSubdir === '.' ? [] : [`Start in ${repos[0]?.dir}/${config.targetSubdir}.`];
  const rules = [
    'Change the files in place. Molt commits, pushes, opens the pull request and watches its checks, so do none of that. You cannot reach GitHub, and that is no reason to stop.',
    ...verify.map(
      ({ command, dir }) =>
        `Your change must pass \`${command}\`, run in /workspace/${dir}. Run it yourself first.`,
    ),
    `Do not change CI workflows or what verification runs${config.allow.length > 0 ? `, apart from ${config.allow.join(', ')}` : ''}. Do not delete or skip tests to make them pass.`,
    ...(config.protect.length > 0 ? [`Do not change ${config.protect.join(', ')}.`] : []),
    'If nothing needs to change, change nothing and say why. If you cannot do the task, say exactly what failed.',
  ];
  return [
    overlayOf(config.responseMode),
    repos.length > 1 && ['The workspace holds several repositories:', ...layout, ...focus].join('\n'),
    ['Rules:', ...rules.map((rule) => `- ${rule}`)].join('\n'),
    `Task:\n${config.prompt}`,
    feedback && `Your earlier work on this task is in the workspace, and is not done. ${feedback}`,
    conflicts.length > 0 &&
      `Resolve the conflicts in ${conflicts.join(', ')}, keeping the intent of both sides.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
