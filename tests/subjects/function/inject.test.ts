import * as fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { FAULT_KIND_NAMES } from '#core/scenario/faults.ts';
import { givenFault, injectFault } from '#subjects/function/inject.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { measured } from '../../container/baseline/in-process.ts';
import { bundledScenarios } from '../../faults/bundled.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

const verifier = new Verifier(pool, { export: 'f', tolerance: 0 }, 1);

describe('injectFault', () => {
  it('gives a fault that loads, that the full check sees, and that the same seed gives again', async () => {
    const property = fc.asyncProperty(
      // An endless loop over dates is slow enough to reach the time limit, and runaways have tests below.
      fc.constantFrom(...bundledScenarios.filter(({ name }) => name !== 'business-days')),
      fc.constantFrom('any' as const, ...FAULT_KIND_NAMES),
      fc.integer(),
      async (scenario, kind, seed) => {
        const { visible } = await measured(pool, scenario);
        const seeded = new Verifier(pool, scenario, seed);
        const faulted = (await injectFault(seeded, scenario.reference!, kind, visible))!;
        const [failure] = (await seeded.check(faulted.source, visible)).failures;
        expect(failure!.actual.status).not.toBe('invalid');
        if (kind !== 'any') expect(faulted.fault.requested ?? faulted.fault.kind).toBe(kind);
        expect(await injectFault(seeded, scenario.reference!, kind, visible)).toEqual(faulted);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('spreads over kinds and lines as the seed changes', async () => {
    const scenario = bundledScenarios.find(({ name }) => name === 'split-amount')!;
    const { visible } = await measured(pool, scenario);
    const faults = [];
    for (let seed = 0; seed < 30; seed++) {
      faults.push(
        (await injectFault(new Verifier(pool, scenario, seed), scenario.reference!, 'any', visible))!.fault,
      );
    }
    expect(new Set(faults.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(6);
    expect(new Set(faults.map(({ line }) => line)).size).toBeGreaterThanOrEqual(6);
  });

  it('uses another kind when no fixture catches the named one, and says so', async () => {
    const source = 'export const f = (a, b) => (a < b ? a : b);';
    const faulted = await injectFault(verifier, source, 'boundary', [{ args: [1, 2], expect: 1 }]);
    expect(faulted!.fault.requested).toBe('boundary');
    expect(faulted!.fault.kind).not.toBe('boundary');
  });

  it('gives null when every fault survives or fails to load', async () => {
    const source = 'if (false) throw new Error();\nexport const f = (a) => a;';
    expect(await injectFault(verifier, source, 'any', [{ args: [1], expect: 1 }])).toBeNull();
  });

  it('uses an endless loop when that is the only fault of its kind', async () => {
    const source = 'export function f(n) { while (n) n--; return n; }';
    const faulted = await injectFault(verifier, source, 'arithmetic', [{ args: [3], expect: 0, steps: 4 }]);
    expect(faulted!.fault).toEqual({ kind: 'arithmetic', line: 1, description: '`--` became `++`' });
  });

  it('does not take a slower program for a faulty one', async () => {
    const source = 'export function f(n) { for (let i = n / n; i > 0; i -= 1); return n; }';
    const faulted = await injectFault(verifier, source, 'arithmetic', [
      { args: [1000], expect: 1000, steps: 2 },
    ]);
    expect(faulted!.fault.description).toBe('`-=` became `+=`');
  });
});

describe('givenFault', () => {
  const reference = 'const a = 1;\nconst b = a + 2;\n';

  it('inserts the replacement as it is written', () => {
    expect(givenFault(reference, { find: 'a + 2', replace: "'$&$$'" })).toEqual({
      source: "const a = 1;\nconst b = '$&$$';\n",
      fault: { kind: 'replace', line: 2, description: "`a + 2` became `'$&$$'`" },
    });
  });

  it('finds the first line that a whole faulty module changes', () => {
    const source = reference.replace('+', '-');
    expect(givenFault(reference, { source })).toEqual({
      source,
      fault: { kind: 'source', line: 2, description: '`+` became `-`' },
    });
  });
});
