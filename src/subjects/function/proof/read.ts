import { visit } from 'jsonc-parser';
import { clip } from '#core/text/describe.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { isFields, type Fields } from '#core/value/value.ts';

const MOST_DEPTH = 1_000;

const digitsOf = (number: string): string =>
  number
    .replace(/e.*/i, '')
    .replace(/\D/g, '')
    .replace(/^0+|0+$/g, '');

/**
 * A signature covers what JSON.parse makes of a text. `ambiguity` names what another reader could
 * take differently: a repeated key, or a number that parsing rounds.
 */
export function readReceipt(text: string): { document: Fields; ambiguity: string | null } {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw new Refusal(`That is not a receipt, as it is not JSON: ${messageOf(error)}`);
  }
  if (!isFields(document)) throw new Refusal('That is not a receipt, as it is not a JSON object.');

  let ambiguity: string | null = null;
  const open: Set<string>[] = [];
  const enter = (): void => {
    if (open.push(new Set()) > MOST_DEPTH)
      throw new Refusal('That is not a receipt, as it is nested too deeply.');
  };
  const leave = (): void => void open.pop();
  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onObjectProperty(key, _offset, _length, line) {
      const keys = open.at(-1) as Set<string>;
      if (keys.has(key)) ambiguity ??= `Line ${line + 1} repeats the key ${JSON.stringify(clip(key, 50))}.`;
      keys.add(key);
    },
    onLiteralValue(value: unknown, offset, length, line) {
      if (typeof value !== 'number') return;
      const written = text.slice(offset, offset + length);
      if (Object.is(value, -0) || digitsOf(written) !== digitsOf(String(value)))
        ambiguity ??= `Line ${line + 1} has ${clip(written, 50)}, a number that Molt never writes.`;
    },
  });
  return { document, ambiguity };
}
