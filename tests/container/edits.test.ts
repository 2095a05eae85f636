import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyAnchoredEdits, withAnchors } from '../../container/tools/anchors.ts';
import { applyReplacements } from '../../container/tools/replace.ts';

const anchors = (source: string) =>
  withAnchors(source)
    .split('\n')
    .map((line) => line.split('|')[0]!);
const line = fc.string({ minLength: 1, maxLength: 8 });
const file = fc.record({
  lines: fc.array(line, { minLength: 1, maxLength: 120, size: 'max' }),
  bom: fc.constantFrom('', '\uFEFF'),
  ending: fc.constantFrom('\n', '\r\n'),
  terminated: fc.boolean(),
});

test('read shows each line behind its number and hash', () => {
  expect(withAnchors('\uFEFF\r\na\r\n')).toBe('1#e3b0c44298|\n2#ca978112ca|a');
});

test('an edit changes only its lines, keeps CRLF and a BOM, drops pasted anchors and returns fresh ones', async () => {
  const property = fc.property(
    file,
    fc.nat(),
    fc.nat(3),
    fc.array(line, { minLength: 1 }),
    fc.boolean(),
    (shape, at, span, added, pasted) => {
      const { lines, bom, terminated } = shape;
      const ending = lines.length > 1 || terminated ? shape.ending : '\n';
      const join = (texts: string[]) => bom + texts.join(ending) + (terminated ? ending : '');
      const from = at % lines.length;
      const last = Math.min(from + span, lines.length - 1);
      const names = anchors(join(lines));
      const text = pasted ? withAnchors(added.join('\n')) : added.join('\n');
      const { source, view } = applyAnchoredEdits(join(lines), [
        { start: names[from]!, end: names[last], text },
      ]);
      expect(source).toBe(join(lines.toSpliced(from, last - from + 1, ...added)));
      const shown = view.split('\n').filter((row) => /^\d+#/.test(row));
      const fresh = withAnchors(source).split('\n');
      expect(fresh).toEqual(expect.arrayContaining(shown));
      expect(shown).toEqual(expect.arrayContaining(fresh.slice(from, from + added.length)));
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('an anchor is refused once its line has changed, and its whole batch with it', async () => {
  const property = fc.property(file, fc.nat(), ({ lines }, at) => {
    const stale = at % lines.length;
    const names = anchors([...lines, 'end'].join('\n'));
    const now = [...lines.with(stale, `${lines[stale]}!`), 'end'].join('\n');
    const edits = [names.at(-1)!, names[stale]!].map((start) => ({ start, text: 'new' }));
    expect(() => applyAnchoredEdits(now, edits)).toThrow(/stale, so nothing was changed/);
  });
  await fc.assert(property, { seed: 1 });
});

test('a batch is read against the file as it was, in any order, and keeps mixed line endings', () => {
  const source = 'a\r\nb\nc\nd';
  const [a, , c, d] = anchors(source);
  const edits = [
    { start: `${c}|c`, text: 'C1\nC2\n' },
    { start: a!, text: 'A1\nA2' },
    { start: d!, text: '' },
  ];
  expect(applyAnchoredEdits(source, edits).source).toBe('A1\r\nA2\r\nb\nC1\nC2');
});

test('overlapping, backward and made-up anchors are refused', () => {
  const [a, b] = anchors('a\nb') as [string, string];
  const apply =
    (...edits: object[]) =>
    () =>
      applyAnchoredEdits(
        'a\nb',
        edits.map((edit) => ({ start: a, text: '', ...edit })),
      );
  expect(apply({ end: b }, { start: b })).toThrow('overlap');
  expect(apply({ start: b, end: a })).toThrow('comes before');
  expect(apply({ start: '1' })).toThrow('not an anchor');
  expect(apply({ start: a.replace('1', '99') })).toThrow('stale');
});

test('search and replace keeps CRLF and a BOM, and takes its text literally', () => {
  const edits = [
    { find: 'c', replace: '$&' },
    { find: 'a\nb\n', replace: 'x\ny\n' },
  ];
  expect(applyReplacements('\uFEFFa\r\nb\r\nc\r\n', edits)).toBe('\uFEFFx\r\ny\r\n$&\r\n');
});

test('search and replace refuses text that is missing, repeated or claimed twice', () => {
  const apply =
    (...finds: string[]) =>
    () =>
      applyReplacements(
        'aab',
        finds.map((find) => ({ find, replace: '' })),
      );
  expect(apply('b', 'z')).toThrow('not in the file');
  expect(apply('a')).toThrow('more than once');
  expect(apply('aa', 'ab')).toThrow('overlap');
});
