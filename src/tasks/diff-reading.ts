import { plural } from '#core/text/describe.ts';
import type { FileChange } from '#core/receipt/task-record.ts';

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__)(\/|\.)|[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$|Tests?\.\w+$/;
const TEST_CASE = /^\s*([xf]?(it|test)(\.\w+)*\s*\(|(async )?def test_|func Test|#\[(\w+::)?test\]|@Test\b)/;
const SKIP =
  /\b(it|test|describe|suite|t)\.(skip\w*|todo|only|fixme)\b|\bx(it|test|describe)\(|\b(skip|todo):\s*(true|['"])|\bpytest\.(mark\.)?(skip|xfail)|@unittest\.skip|\bt\.Skip|#\[ignore|@(Disabled|Ignore)\b/;

export interface FileDiff extends FileChange {
  added: string[];
  removed: string[];
}

/** The lines of each file in one of git's diffs. `files` are the same diff's, in its order. */
export function readDiff(diff: string, files: FileChange[]): FileDiff[] {
  const read = files.map((file): FileDiff => ({ ...file, added: [], removed: [] }));
  let [index, header, inHunk] = [-1, '', false];
  for (const line of diff.split('\n')) {
    if (line.startsWith('diff --git ')) {
      // A file that changes its type is shown twice.
      if (line !== header) index++;
      [header, inHunk] = [line, false];
    } else if (line.startsWith('@@')) inHunk = true;
    else if (inHunk && line[0] === '+') read[index]?.added.push(line.slice(1));
    else if (inHunk && line[0] === '-') read[index]?.removed.push(line.slice(1));
  }
  return read;
}

/** What a reviewer should know before trusting a green run. */
export function testWarnings(files: FileDiff[]): string[] {
  return files.flatMap(({ path, status, added, removed }) => {
    if (status === 'deleted' && TEST_FILE.test(path)) return `${path}: a test file was deleted`;
    const count = (lines: string[], pattern: RegExp): number =>
      lines.filter((line) => pattern.test(line.slice(0, 1_000))).length;
    const growth = (pattern: RegExp): number => count(added, pattern) - count(removed, pattern);
    return [
      ...(growth(TEST_CASE) < 0 ? [`${path}: ${plural(-growth(TEST_CASE), 'test')} removed`] : []),
      ...(growth(SKIP) > 0 ? [`${path}: ${plural(growth(SKIP), 'new mark')} that can skip tests`] : []),
    ];
  });
}

export function unresolvedConflicts(files: FileDiff[]): string[] {
  return files
    .filter(({ added }) => added.some((line) => /^>{7} \w+ \(the change so far\)/.test(line)))
    .map(({ path }) => `${path} still has conflict markers`);
}
