import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert } from '#core/text/describe.ts';
import { diffLines } from '#core/text/diff.ts';
import { highlightDiff } from '#lib/components/highlight-diff.ts';
import { highlight, type Token } from '#lib/components/highlight.ts';

const textOf = (tokens: Token[]) => tokens.map(({ text }) => text).join('');
const source = fc.string({
  unit: fc.constantFrom(
    'const ',
    'a',
    '1',
    ' ',
    '\n',
    '\r\n',
    '\t',
    '`',
    '"',
    '/*',
    '*/',
    '${',
    '}',
    '😀',
    '\x1b',
    '\u202e',
  ),
  maxLength: 40,
});

test('highlighting loses no character, however broken the code', async () => {
  await fc.assert(
    fc.property(source, fc.constantFrom('javascript', 'json', 'text'), (text, language) => {
      expect(highlight(text, language).map(textOf).join('\n')).toBe(inert(text));
    }),
  );
});

test('a highlighted diff has the text of the plain one', async () => {
  await fc.assert(
    fc.property(source, source, (before, after) => {
      expect(highlightDiff(before, after, 'javascript', 3).map(({ tokens }) => textOf(tokens))).toEqual(
        diffLines(before, after).map(({ text }) => inert(text)),
      );
    }),
  );
});

test('only the words that changed are marked', () => {
  const rows = highlightDiff('return a < 10;\n', 'return a < 11;\n', 'javascript', 3);
  expect(rows.map(({ tokens }) => textOf(tokens.filter(({ classes }) => classes.includes('-mark'))))).toEqual(
    ['10', '11'],
  );
});
