import { Refusal } from '../errors.ts';
import { clip } from '../text/describe.ts';

// JSON.parse rounds 9007199254740993 and makes 1e999 infinite, and says nothing of either.

type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;
const raw = JSON as JSON & { rawJSON(source: string): unknown };

/** A reviver makes parsing several times slower, and is needed only by text with such a number. */
const LONG_NUMBER = /\d{16}|e\+?\d{3}/i;

function parseWith(text: string, replace: (source: string, value: number) => unknown): unknown {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  const revive: Reviver = (_key, value, { source } = {}) =>
    typeof value === 'number' && source && source !== String(value) ? replace(source, value) : value;
  return JSON.parse(text, revive);
}

/** As `JSON.parse`, but throws a Refusal for an integer that would be rounded, or a number that would be infinite. */
export function parseExactly(text: string): unknown {
  return parseWith(text, (source, value) => {
    if (Number.isFinite(value) && (!/^-?\d+$/.test(source) || BigInt(source) === BigInt(value))) return value;
    throw new Refusal(`${clip(source, 40)} would become ${value} as a JavaScript number. Put it in quotes.`);
  });
}

/** As `JSON.parse`, for a document that is only written out again: `JSON.stringify` gives each number's digits back. */
export function parseKeepingDigits(text: string): unknown {
  const whole = text.trim();
  return parseWith(text, (source, value) => (source === whole ? value : raw.rawJSON(source)));
}
