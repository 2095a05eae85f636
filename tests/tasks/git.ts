import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from '../support/molt.ts';

export type Files = Record<string, string | Buffer>;

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@localhost'];

export const git = (dir: string, ...args: string[]): string =>
  execFileSync('git', ['-C', dir, ...identity, ...args], { env, encoding: 'utf8', stdio: 'pipe' }).trim();

export const branchesOf = (bare: string): string[] =>
  git(bare, 'branch', '--format=%(refname:short)').split('\n');

/** Pushes one commit of these files to a bare repository's branch, which starts from main if it is new. */
export function commitTo(bare: string, branch: string, files: Files): string {
  const work = tempFolder();
  git(work, 'clone', bare, '.');
  git(work, 'checkout', ...(branchesOf(bare).includes(branch) ? [branch] : ['-B', branch]));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(work, path)), { recursive: true });
    writeFileSync(join(work, path), content);
  }
  git(work, 'add', '--all');
  git(work, 'commit', '-m', 'A commit');
  git(work, 'push', 'origin', branch);
  return git(work, 'rev-parse', 'HEAD');
}

export function bareRepo(files: Files, path = join(tempFolder(), 'project.git')): string {
  mkdirSync(path, { recursive: true });
  git(path, 'init', '--bare', '--initial-branch=main');
  commitTo(path, 'main', files);
  return path;
}
