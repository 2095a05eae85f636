import { describe, expect, it } from 'vitest';
import { FAULT_KIND_NAMES, type FaultKind } from '#core/scenario/faults.ts';
import { LIMITS } from '#core/limits.ts';
import { mutantsOf } from '#faults/mutate/index.ts';
import { parseModule } from '#sandbox/syntax.ts';
import { bundledScenarios } from './bundled.ts';

const sourcesOf = (source: string, kind: FaultKind): string[] =>
  mutantsOf(source)
    .filter((mutant) => mutant.kind === kind)
    .map((mutant) => mutant.source);

const AWKWARD = `
import type { Thing } from './thing.ts'
enum Level { Low = 1 }
declare const ambient: 5
export default class Box<T extends 1 | 2> {
  #count = 0
  static sizes = { 1: 'one', 'two': -2n, [3 + 4]: 1.5.toFixed(1) }
  constructor(private readonly item: T, { wide = false, ...rest }: Options = {}) {
    let a = 1, b = -1, c = a+-b
    ;[a, b] = [b, a]
    a++
    a++
    a && b || c && rest.go()
    c = a-/* minus */-b*/x+[*+]\\d/u.source.length
    c = (a ?? b) || (-a) ** 2 ** b / (c as number)!
    ;({ wide = true } = rest)
    outer: for (const key in rest) if (!key || a < b) continue outer; else do b--; while (!!b)
    switch (a) { case 0: case 1: b = { a, c }[c - 1]; break; default: return }
    try { this.#count += rest?.list?.[a]?.trim() } catch ({ message }) { throw!message }
  }
}`;

describe('mutantsOf', () => {
  const samples = [AWKWARD, AWKWARD.replaceAll('\n', '\r\n'), ...bundledScenarios.map((s) => s.reference!)];

  it('gives mutants that parse, and that differ from the source and from each other', () => {
    for (const source of samples) {
      const sources = mutantsOf(source).map((mutant) => mutant.source);
      expect([source, ...sources].filter((text, index, all) => all.indexOf(text) !== index)).toEqual([]);
      for (const text of sources) expect(() => parseModule(text, { typescript: true }), text).not.toThrow();
    }
  });

  it('shows a change at the end of a long expression', () => {
    const source = 'export const count = (text) => text.trim().split(SEPARATOR).filter(Boolean).length;';
    expect(mutantsOf(source).map(({ description }) => description)).toContain(
      '`…(Boolean).length` became `…(Boolean).length + 1`',
    );
  });

  it('makes every kind of fault', () => {
    expect(new Set(mutantsOf(AWKWARD).map(({ kind }) => kind))).toEqual(new Set(FAULT_KIND_NAMES));
  });

  it('keeps formatting and comments, and says what changed on which line', () => {
    const source = '// a < b\nif ((a)  /* < */ <  b) {\n}';
    expect(mutantsOf(source).find(({ kind }) => kind === 'boundary')).toMatchObject({
      line: 2,
      description: '`<` became `<=`',
      source: '// a < b\nif ((a)  /* < */ <=  b) {\n}',
    });
  });

  it('never edits a type', () => {
    const types = `type A = 1 | 'a' | true; interface B { size: 2 } export let c: Array<-1>, d = c as 3;
      export function f<T extends 0>(): 'x' | T {}`;
    expect(mutantsOf(types)).toEqual([]);
  });

  it.each<[FaultKind, string, string]>([
    ['arithmetic', 'x = a - b + c', 'x = (a - b) * c'],
    ['arithmetic', 'x = a * b * c', 'x = (a + b) * c'],
    ['arithmetic', 'x = a+-b', 'x = a- -b'],
    ['logic', 'x = a || b || c', 'x = (a || b) && c'],
    ['negated-condition', 'if (a < b) go()', 'if (!(a < b)) go()'],
    ['negated-condition', 'x = a && !(b || c)', 'x = a && (b || c)'],
    ['off-by-one', 'x = 2 * a.length', 'x = 2 * (a.length - 1)'],
    ['off-by-one', 'x = 0 ** a', 'x = (-1) ** a'],
    ['off-by-one', 'x = a[i - 1]', 'x = a[i]'],
    ['dropped-statement', 'if (a) b(); else c();', 'if (a) {} else c();'],
    ['dropped-statement', 'a()\n  b()\nc()\n', 'a()\nc()\n'],
    ['dropped-statement', 'a()\nb()\n;[c] = d', 'a()\n;[c] = d'],
    ['swapped-variable', '(a, b) => ({ a })', '(a, b) => ({ a: b })'],
  ])('changes one thing only: %s turns `%s` into `%s`', (kind, source, mutant) => {
    expect(sourcesOf(source, kind)).toContain(mutant);
  });

  it('swaps in only variables that are in scope and already have a value', () => {
    const source = (name: string): string => `const top = 1, hidden = 2;
      function other(stranger) {}
      function f(a, b) { { const gone = 1; } use(${name}); const later = 1, hidden = 3; }`;
    expect(sourcesOf(source('a'), 'swapped-variable')).toEqual([source('b'), source('top')]);
  });

  it('never assigns to a constant', () => {
    const source = (name: string): string => `const fixed = 1; let a, b; ${name} = 2;`;
    expect(sourcesOf(source('a'), 'swapped-variable')).toEqual([source('b')]);
  });

  it('lists the mutants of the longest source without holding a copy for each', () => {
    let source = 'let v0 = 0;\n';
    for (let i = 1; source.length < LIMITS.sourceChars - 50; i++) source += `let v${i} = v${i - 1} + ${i};\n`;
    const before = process.memoryUsage().heapUsed;
    const mutants = mutantsOf(source);
    expect(mutants.length).toBeGreaterThan(50_000);
    expect(process.memoryUsage().heapUsed - before).toBeLessThan((mutants.length * source.length) / 50);
    expect(mutants.at(-1)!.source).not.toBe(source);
  });
});
