import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson, signatureHolds, signed } from '#core/receipt/signing.ts';

const viaJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

test('a signature survives storage and any order of keys, and no change of a value', async () => {
  const json = fc.jsonValue({ stringUnit: 'binary' }).map(viaJson);
  await fc.assert(
    fc.property(json, json, fc.string({ minLength: 1 }), (value, other, secret) => {
      const { signature } = signed({ a: 1, value }, secret);
      const holds = (body: object) => signatureHolds(viaJson({ signature, ...body }));
      expect(holds({ value, a: 1 })).toBe(true);
      expect(holds({ value, a: 1, b: other })).toBe(false);
      expect(holds({ a: 1, value: other })).toBe(canonicalJson([value]) === canonicalJson([other]));
    }),
    { seed: 1 },
  );
});
