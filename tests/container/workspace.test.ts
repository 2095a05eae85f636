import * as fc from 'fast-check';
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '#core/limits.ts';
import { ConfinedFolder } from '../../container/files/workspace.ts';

/** A workspace with links that lead out of its write scope, `tools`, to a file beside it. */
function linkedWorkspace() {
  const outer = mkdtempSync(join(tmpdir(), 'molt-workspace-test-'));
  onTestFinished(() => rmSync(outer, { recursive: true }));
  const [root, secret] = [join(outer, 'root'), join(outer, 'secret')];
  mkdirSync(join(root, 'tools'), { recursive: true });
  writeFileSync(secret, 'secret');
  symlinkSync(outer, join(root, 'tools/out'));
  symlinkSync(root, join(root, 'tools/up'));
  symlinkSync(join(outer, 'new'), join(root, 'tools/dangling'));
  linkSync(secret, join(root, 'tools/hard'));
  return { outer, root, secret, workspace: new ConfinedFolder(root) };
}

function succeeds<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

test('no path reads outside the workspace or writes outside the scope', async () => {
  const { outer, root, secret, workspace } = linkedWorkspace();
  const name = fc.constantFrom(
    '..',
    '.',
    '',
    'tools',
    'tools-2',
    'root',
    'out',
    'up',
    'dangling',
    'hard',
    'secret',
    'a',
    '..\\a',
  );
  const path = fc.tuple(
    fc.constantFrom('', 'tools/', `${outer}/`),
    fc.array(name, { minLength: 1, maxLength: 3 }),
  );
  const property = fc.property(path, ([start, names]) => {
    // Relative paths stay shallow enough that a hole in the guard would still land in this test's folder.
    fc.pre(
      names.filter((part) => part === '..').length <= (start === 'tools/' ? 2 : Number(start === '')) &&
        (start !== '' || names[0] !== ''),
    );
    expect(succeeds(() => workspace.read(start + names.join('/')))).not.toBe('secret');
    succeeds(() => workspace.write(start + names.join('/'), 'written', 'tools'));
    expect([readdirSync(outer), readdirSync(root), readFileSync(secret, 'utf8')]).toEqual([
      ['root', 'secret'],
      ['tools'],
      'secret',
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(workspace.files().length).toBeGreaterThan(3);
});

test('clearing the workspace removes links, and not what they point to', () => {
  const { root, secret, workspace } = linkedWorkspace();
  workspace.clear();
  expect([readdirSync(root), readFileSync(secret, 'utf8')]).toEqual([[], 'secret']);
});

test.each(['tools', './tools/', '.', ''])(
  'the scope %j admits a path inside it, however that is spelt',
  (scope) => {
    const { workspace } = linkedWorkspace();
    workspace.write('./tools/b/../a.ts', '\uFEFFa\r\n', scope);
    expect(workspace.read('tools/a.ts')).toBe('\uFEFFa\r\n');
  },
);

test.each([
  ['files', 'x', LIMITS.workspaceFiles],
  ['bytes', 'x'.repeat(LIMITS.sourceChars), LIMITS.workspaceBytes / LIMITS.sourceChars],
])('a workspace that is full of %s still lets a file be rewritten', (_, content, count) => {
  const { workspace } = linkedWorkspace();
  workspace.clear();
  for (let at = 0; at < count; at++) workspace.write(`${at}`, content, '.');
  expect(() => workspace.write('more', 'x', '.')).toThrow('full');
  workspace.write('0', content, '.');
});
