import { afterAll, describe, expect, it } from 'vitest';
import { givenFault, injectFault } from '#subjects/function/inject.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { measured } from '../../container/baseline/in-process.ts';
import { bundledScenarios } from '../../faults/bundled.ts';

const pool = new GuestPool();
afterAll(() => pool.close());

describe.each(bundledScenarios)('the bundled scenario $name', (scenario) => {
  const verifier = new Verifier(pool, scenario, 1);
  const { fault, fixtures } = scenario;
  const reference = scenario.reference!;

  it('has a reference that passes its fixtures, the hidden ones too', async () => {
    expect(fixtures.some(({ hidden }) => hidden)).toBe(true);
    expect((await verifier.measure(reference, fixtures)).failures).toEqual([]);
  });

  it('gets the fault that it asks for, and a visible fixture catches it', async () => {
    const { visible } = await measured(pool, scenario);
    const faulted =
      typeof fault === 'string'
        ? await injectFault(verifier, reference, fault, visible)
        : givenFault(reference, fault);
    expect(faulted!.fault.requested).toBeUndefined();
    const [failure] = (await verifier.check(faulted!.source, visible)).failures;
    expect(failure!.actual.status).toMatch(/returned|threw/);
  });
});
