const NAMES = `Object Function Array String Number Boolean Symbol BigInt Math JSON Reflect RegExp Date Map Set
  WeakMap WeakSet Promise Error TypeError RangeError Iterator Intl ArrayBuffer Uint8Array parseInt parseFloat
  isNaN isFinite encodeURIComponent decodeURIComponent encodeURI decodeURI structuredClone`.split(/\s+/);

const { getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is } = Object;
const globals = globalThis as unknown as Record<string, object & { prototype?: object }>;

/**
 * Gives a function that says whether a built-in has changed since it was last asked. It uses no
 * method of one, since any may be the guest's by then.
 */
export function watchBuiltins(): () => boolean {
  const holders = NAMES.flatMap((name) => [globals[name], globals[name]?.prototype]).filter((each) => !!each);
  const snapshot = (): unknown[] => {
    const values: unknown[] = [];
    for (let at = 0; at < NAMES.length; at++) values[at] = globals[NAMES[at] as string];
    for (let at = 0; at < holders.length; at++) {
      const holder = holders[at] as object;
      const keys = ownKeys(holder);
      for (let index = 0; index < keys.length; index++) {
        const property = getOwnPropertyDescriptor(holder, keys[index] as PropertyKey);
        values[values.length] = property?.get ?? property?.value;
      }
    }
    return values;
  };

  let last = snapshot();
  return () => {
    const before = last;
    last = snapshot();
    for (let at = 0; at < last.length; at++) if (!is(before[at], last[at])) return true;
    return before.length !== last.length;
  };
}
