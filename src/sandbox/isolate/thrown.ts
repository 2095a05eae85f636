import { LIMITS } from '#core/limits.ts';
import type { Outcome } from '#core/value/outcome.ts';
import { encode } from '#core/value/value.ts';

export const EXHAUSTED = new RangeError('The step budget is spent');

export function showLogged(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(encode(value));
}

export function thrown(error: unknown): Outcome {
  if (!(error instanceof Error)) return { status: 'threw', name: 'a value', message: showLogged(error) };
  const message = String(error.message).slice(0, LIMITS.logChars);
  // Running out of a resource must not satisfy a fixture that expects the function to throw.
  if (error instanceof RangeError && message === 'Maximum call stack size exceeded') {
    return { status: 'stopped', cause: 'stack' };
  }
  if (
    error instanceof RangeError &&
    /^(Invalid string length|Array buffer allocation failed)$/.test(message)
  ) {
    return { status: 'stopped', cause: 'memory' };
  }
  return { status: 'threw', name: String(error.name), message };
}
