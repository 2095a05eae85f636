import type { TaskConfig } from './config.ts';
import type { Remote } from './remote.ts';

const PREFIX = 'moltenhub-';

/** The start of a text, on one line. */
function opening(text: string, length: number): string {
  return [...text.replace(/[\s\p{Cc}]+/gu, ' ').trim()].slice(0, length).join('').trim();
}

function slug(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = plain.match(/[a-z0-9]+/g) ?? [];
  return words.join('-').slice(0, 40).replace(/-$/, '');
}

/** The name of a new branch, and the name to use if that is taken. */
export function branchNames(prompt: string, runId: string): [string, string] {
  const name = PREFIX + (slug(prompt).replace(/^(moltenhub-)+/, '') || 'task');
  return [name, `${name}-${runId.slice(0, 8)}`];
}

export function titleOf({ prTitle, prompt }: TaskConfig): string {
  const bare = (title: string): string => title.replace(/^(moltenhub-\s*)+/i, '');
  return bare(opening(prTitle ?? '', 256)) || bare(opening(prompt, 72)) || 'Automated change';
}

export function commitMessageOf({ commitMessage, prompt }: TaskConfig): string {
  return commitMessage || `chore: ${opening(prompt, 64)}`;
}

/** A repository's folder in the workspace. */
export function folderOf({ url }: Remote, index: number, count: number): string {
  const name =
    url
      .replace(/(\/?\.git)?\/*$/, '')
      .split('/')
      .at(-1) ?? '';
  return count === 1 ? 'repo' : `repo-${String(index + 1).padStart(2, '0')}-${slug(name) || 'repo'}`;
}
