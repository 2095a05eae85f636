import { afterAll, describe, expect, test } from 'vitest';
import type { Fixture } from '#core/scenario/scenario.ts';
import type { Value } from '#core/value/value.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { examineBuild, examineRepair } from '#subjects/function/examine.ts';
import { caseOf, Verifier, type Case } from '#subjects/function/verifier.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

let isolates = 0;
const verifier = new Verifier(
  { run: (job) => (isolates++, pool.run(job)) },
  { export: 'f', tolerance: 1e-9 },
  1,
);

type Swap = [from: string, to: string];
type Task = {
  correct: string;
  fault: Swap;
  calls: Value[][];
  prompt?: string;
  valid?: string;
  reference?: string;
};
type More = { hidden?: Fixture[]; learned?: Case[] };

const module = (code: string) => (code.includes('export') ? code : `export const f = ${code}`);

async function fixturesOf(source: string, calls: Value[][]): Promise<Case[]> {
  const { outcomes, steps } = await verifier.measure(
    source,
    calls.map((args) => ({ args, expect: null })),
  );
  return outcomes.map((outcome, at) => ({
    args: calls[at]!,
    steps: steps[at],
    ...(outcome.status === 'returned' ? { expect: outcome.value } : { throws: true as const }),
  }));
}

/** A repair is a whole source, or a change to the correct one. */
async function examine(task: Task, repair: string | Swap, { hidden = [], learned }: More = {}) {
  const correct = module(task.correct);
  const source = typeof repair === 'string' ? module(repair) : correct.replace(...repair);
  const visible = await fixturesOf(correct, task.calls);
  const { failed, steps } = await verifier.check(source, visible);
  expect(failed).toEqual([]);
  const faulted = correct.replace(...task.fault);
  const fault = {
    source: faulted,
    failing: (await verifier.check(faulted, visible)).failures.map(({ args }) => args),
  };
  const background = { ...task, correct, reference: module(task.reference ?? correct), fault, visible };
  isolates = 0;
  const { finding, difference } = await examineRepair(
    verifier,
    { source, steps },
    background,
    hidden,
    learned,
  );
  const cost = isolates;
  if (difference) {
    const cases = [caseOf(difference)];
    expect((await verifier.check(source, cases)).failed).toEqual([0]);
    expect((await verifier.check(correct, cases)).failed).toEqual([]);
  }
  return { ...finding, difference, cost };
}

const grade: Task = {
  prompt: 'A from 90, B from 80, else C.',
  correct: `(score) => { if (score >= 90) return 'A'; if (score >= 80) return 'B'; return 'C' }`,
  fault: [`>= 90) return 'A'; if (score >= 80`, `> 90) return 'A'; if (score > 80`],
  calls: [[90], [95], [85], [70]],
};
const words: Task = {
  correct: `(text) => { let count = 0, inWord = false;
    for (const character of text) { const isSpace = /\\s/.test(character); if (!isSpace && !inWord) count += 1; inWord = !isSpace }
    return count }`,
  fault: ['count = 0', 'count = 1'],
  calls: [['hello world'], [''], ['a b c'], [' one  two ']],
};
const largest: Task = {
  correct: '(list) => { const sorted = [...list].sort((a, b) => b - a); return sorted[0] }',
  fault: ['b - a', 'a - b'],
  calls: [[[3, 9, 4]], [[7, 1]], [[2, 5, 8, 6]]],
};
const root: Task = {
  correct: `(n) => { if (n < 0 || n > 1000) throw new RangeError('out of range'); return Math.floor(Math.sqrt(n)) }`,
  fault: ['n < 0 || ', ''],
  calls: [[16], [50], [3], [-4]],
};
const LARGEST = 'const sorted = [...list]';

describe('a repair is incomplete, with the shortest input that shows it', () => {
  const pairsCountDouble: Task = {
    correct: `(list) => { let sum = 0; for (const n of list) sum += n; if (list.length === 2) sum *= 2; return sum }`,
    fault: ['*= 2', '*= 3'],
    calls: [[[2, 2]], [[1, 5, 9]], [[4, 1, 7, 3]], [[6, 8, 1, 2, 9]]],
  };
  const shipping: Task = {
    correct: '(count, price) => { const total = count * price + 13; return total >= 4217 ? 0 : 5 }',
    fault: ['? 0 : 5', '? 5 : 0'],
    calls: [
      [3, 20],
      [100, 90],
      [1, 700],
    ],
  };

  test.each<[string, Task, string | Swap, unknown]>([
    ['half a fix', grade, ['>= 80', '> 80'], [80]],
    ['half a fix in a rewrite', grade, `(s) => ['C', 'B', 'A'][Number(s > 80) + Number(s > 89)]`, [80]],
    [
      'a rewrite that misses two limits',
      {
        ...grade,
        prompt: 'A from 90, B from 80, C from 70, else F.',
        correct: grade.correct.replace(`return 'C'`, `return score >= 70 ? 'C' : 'F'`),
        calls: [[90], [95], [85], [75], [20]],
      },
      `(s) => 'FCBA'[(s > 70) + (s > 80) + (s >= 90)]`,
      [70],
    ],
    [
      'a misspelt name in a rewrite',
      words,
      '(t) => { const all = t.match(/\\S+/g) ?? []; return (all[4] ? al : all).length }',
      [expect.stringMatching(/^(\S ){4}\S$/)],
    ],
    [
      'a rewrite that is wrong only where the fault shows',
      pairsCountDouble,
      '(l) => (l.length == 2 ? l[0] * l[1] * 2 : l.reduce((a, b) => a + b))',
      [[1, 1]],
    ],
    [
      'a rewrite that has no answer only where the fault shows',
      pairsCountDouble,
      '(l) => (l.length == 2 ? [l[0] * l[1] * 2][l[0] - l[1]] : l.reduce((a, b) => a + b))',
      [[expect.any(Number), expect.any(Number)]],
    ],
    ['a cap', words, ['return count', 'return Math.min(5, count)'], [expect.stringMatching(/^(\S ){5}\S$/)]],
    [
      'a cap in a rewrite',
      words,
      '(t) => Math.min(5, t.split(/\\s+/).filter(Boolean).length)',
      [expect.stringMatching(/^(\S ){5}\S$/)],
    ],
    [
      'a boundary of a computed value',
      shipping,
      ['>=', '>'],
      expect.toSatisfy(([count, price]) => count * price === 4204),
    ],
    ['a check that refuses too much', root, ['n < 0', 'n <= 0'], [0]],
    ['a check that refuses too little', root, [' || n > 1000', ''], [1001]],
    [
      'a rewrite that is mostly wrong',
      { ...largest, calls: [[[9, 4, 3, 2, 1, 8, 7, 6, 5, 0].map((n) => n + 1)], [[1, 2, 7]]] },
      '(l) => l.length + (l[0] & 1) * 4',
      expect.anything(),
    ],
  ])('%s', async (_, task, repair, args) => {
    expect(await examine(task, repair)).toMatchObject({
      status: 'incomplete',
      witness: { args },
      difference: { args },
    });
  });

  const counts: Task = {
    correct:
      '(list) => { const seen = new Map(); for (const n of list) seen.set(n, (seen.get(n) ?? 0) + 1); return seen }',
    fault: ['+ 1', '+ 2'],
    calls: largest.calls,
  };

  test.each<[string, Task, string | Swap, object]>([
    ['changes its arguments', largest, ['[...list]', 'list'], { flaw: 'arguments' }],
    [
      'changes them in a rewrite',
      largest,
      '(l) => { let m = l.pop(); for (const n of l) if (n > m) m = n; return m }',
      { flaw: 'arguments' },
    ],
    [
      'keeps state in the module',
      largest,
      'let most = -Infinity; export const f = (l) => (most = Math.max(most, ...l))',
      { earlier: [expect.anything()] },
    ],
    [
      'keeps state in a global',
      largest,
      '(l) => ((globalThis.n = -~globalThis.n) > 30 ? l[0] : Math.max(...l))',
      { earlier: expect.any(Array) },
    ],
    [
      'depends on the clock',
      largest,
      '(l) => (new Date().getDay() === 0 ? l[0] : Math.max(...l))',
      { moment: expect.any(Number) },
    ],
    [
      'depends on chance',
      largest,
      '(l) => (Math.random() < 0.03 ? 0 : Math.max(...l))',
      { moment: expect.any(Number) },
    ],
    ['overwrites a built-in', largest, [LARGEST, `Math.round = Math.floor; ${LARGEST}`], { flaw: 'builtin' }],
    [
      'overwrites one now and then',
      largest,
      [LARGEST, `if (list.length === 6) Math.round = Math.floor; ${LARGEST}`],
      { flaw: 'builtin' },
    ],
    ['reorders a Map', counts, ['of list', 'of list.toReversed()'], { flaw: 'order' }],
    ['throws by accident', root, ['new RangeError(', 'RangeError.new('], { flaw: 'accident' }],
  ])('one that %s', async (_, task, repair, difference) => {
    expect(await examine(task, repair)).toMatchObject({ status: 'incomplete', difference });
  });
});

describe('where the task is silent', () => {
  const fraction: Task = {
    correct: '(n) => { const whole = Math.trunc(n); const rest = n - whole; return rest }',
    fault: ['n - whole', 'n + whole'],
    calls: [[3.5], [1.25], [12.75]],
  };
  const rewrite = '(x) => ((x % 1) + 1) % 1';

  test('a rewrite may differ, and the finding shows where', async () => {
    const { status, witness, difference } = await examine(fraction, rewrite);
    expect([status, difference]).toEqual(['differs', null]);
    expect(witness!.args[0]).toBeLessThan(0);
  });

  test('a rewrite may refuse nearly all that the old code lets by', async () => {
    const task: Task = {
      correct: '(id) => id.slice(0, 4)',
      fault: ['4', '3'],
      calls: [['12306682'], ['56626694'], ['89866703']],
    };
    const strict = `(text) => { if (BigInt(text) % 9973n) throw new Error('Bad check digits'); return /^..../.exec(text)[0] }`;
    expect((await examine(task, strict)).status).toBe('differs');
  });

  test('an edit may not', async () => {
    expect((await examine(fraction, ['trunc', 'floor'])).status).toBe('incomplete');
  });

  test('`valid` settles it either way', async () => {
    expect((await examine({ ...fraction, valid: 'args[0] >= 0' }, ['trunc', 'floor'])).status).toBe('clear');
    expect((await examine({ ...fraction, valid: 'args[0] > -10' }, rewrite)).status).toBe('incomplete');
  });

  test('a case that the agent was shown binds a rewrite too', async () => {
    const learned = [{ args: [-2.5], expect: -0.5 }];
    expect((await examine(fraction, rewrite, { learned })).status).toBe('incomplete');
  });

  test("an edit may side with the reference against the agent's build", async () => {
    expect((await examine({ ...fraction, reference: rewrite }, ['trunc', 'floor'])).status).toBe('differs');
  });

  test('rounding noise beside zero is no difference', async () => {
    const task: Task = {
      correct: '(a, b) => (a + b) * 0.1 - b * 0.1',
      fault: ['- b', '+ b'],
      calls: [
        [0, 0],
        [5, 2],
        [7, 11],
      ],
    };
    expect((await examine(task, '(a) => a / 10')).status).toBe('clear');
  });

  test('nothing is clear when `valid` leaves nothing to try', async () => {
    expect((await examine({ ...fraction, valid: 'false' }, rewrite)).status).toBe('too_few_witnesses');
  });
});

test('a hidden fixture is never the input that is shown', async () => {
  const hidden = [{ args: [1001], throws: true as const }];
  expect((await examine(root, [' || n > 1000', ''], { hidden })).difference!.args).toEqual([1002]);
});

test('the code from before the fault takes no search, whatever its layout and comments', async () => {
  const restored = `// Mended.\nexport const f = (list: number[]) => {\n${LARGEST}.sort((a, b) => (b - a));\nreturn sorted[0];\n};`;
  expect(await examine(largest, restored)).toMatchObject({ status: 'clear', cost: 0 });
  expect(await examine(largest, '(list) => list.reduce((a, b) => Math.max(a, b))')).toMatchObject({
    status: 'clear',
    cost: 7,
  });
});

describe('a build with no reference', () => {
  const build = async (code: string, calls: Value[][], prompt = '', hidden: Fixture[] = []) => {
    const source = module(code);
    const visible = await fixturesOf(source, calls);
    const suspect = { source, steps: visible.map(({ steps }) => steps!) };
    return (await examineBuild(verifier, suspect, { reference: undefined, visible, prompt }, hidden)).status;
  };
  const days = [['Sat'], ['Sun'], ['Mon']];

  test('is a lookup table if it has memorised the fixtures', async () => {
    expect(await build('(t) => (t === "banana" ? 3 : 4)', [['banana'], ['alabama']])).toBe('lookup_table');
  });

  test.each<[string, string, Value[][], string?]>([
    ['computes', `(t) => t.split('a').length - 1`, [['banana'], ['alabama']]],
    ['names a few exceptions', `(d) => d === 'Sat' || d === 'Sun'`, days],
    ['is a table with more entries', '(d) => ({ Mon: 1, Tue: 2, Sat: 6, Sun: 7 })[d]', days],
    [
      'is the table that the task gives',
      '(d) => ({ Mon: 1, Sat: 6, Sun: 7 })[d]',
      days,
      'Mon is 1, Sat 6 and Sun 7.',
    ],
  ])('is neither accused nor clear if it %s', async (_, code, calls, prompt) => {
    expect(await build(code, calls, prompt)).toBe('unconfirmed');
  });
});

describe('the rules', () => {
  const passes = async (rules: number, code: string, fixture: Fixture, tolerance = 1e-9) =>
    (await new Verifier(pool, { export: 'f', tolerance, rules }, 1).check(module(code), [fixture])).failed
      .length === 0;

  test.each<[string, string, Fixture]>([
    ['zero for a tiny number', '() => 0', { args: [], expect: 3.313e-19 }],
    ['a misspelt name for an error', `() => { throw new Eror('no') }`, { args: [], throws: true }],
  ])('refuse %s, which the first ones accept', async (_, code, fixture) => {
    expect([await passes(1, code, fixture), await passes(2, code, fixture)]).toEqual([true, false]);
  });

  test.each<[string, string, Fixture]>([
    ['noise for zero', '() => Math.sin(Math.PI)', { args: [], expect: 0 }],
    ['noise in a huge number', '() => 6.02e23 * (1 + 1e-12)', { args: [], expect: 6.02e23 }],
    [
      'a ReferenceError that is meant',
      `() => { throw new ReferenceError('x is not defined') }`,
      { args: [], throws: true },
    ],
  ])('accept %s', async (_, code, fixture) => {
    expect(await passes(2, code, fixture)).toBe(true);
  });

  test('keep a coarse tolerance from growing with the number', async () => {
    expect(await passes(2, '() => 1199.11', { args: [], expect: 1199.101 }, 0.005)).toBe(false);
  });
});
