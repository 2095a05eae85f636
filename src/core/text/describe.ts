import { showCount } from './figures.ts';
import { FLAWS, STOPS, type Expectation, type Failure, type Input, type Outcome } from '../value/outcome.ts';
import { isFields, tagOf, type Fields, type Value } from '../value/value.ts';

export function clip(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text.slice(0, length).toWellFormed()}… (${text.length} characters)`;
}

export function plural(count: number, noun: string): string {
  return `${showCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A value as it would be written in JavaScript. */
export function showValue(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(showValue).join(', ')}]`;
  if (!isFields(value)) return JSON.stringify(value);
  const tagged = tagOf(value);
  if (!tagged) return showFields(value);
  const [tag, content] = tagged;
  const text = typeof content === 'string' ? content : showValue(content);
  switch (tag) {
    case '$undefined':
      return 'undefined';
    case '$number':
    case '$regexp':
      return text;
    case '$bigint':
      return `${text}n`;
    case '$date':
      return `new Date(${content === null ? 'NaN' : showValue(content)})`;
    case '$map':
      return `new Map(${text})`;
    case '$set':
      return `new Set(${text})`;
    case '$bytes':
      return `new Uint8Array(${text})`;
    case '$error':
      return `Error ${text}`;
    case '$object':
      return isFields(content) ? showFields(content) : text;
    case '$opaque':
      return `<${text}>`;
  }
}

function showFields(fields: Fields): string {
  const shown = Object.entries(fields).map(
    ([key, item]) => `${/^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key)}: ${showValue(item)}`,
  );
  return shown.length > 0 ? `{ ${shown.join(', ')} }` : '{}';
}

export function showCall(name: string, args: readonly Value[]): string {
  return `${name}(${args.map(showValue).join(', ')})`;
}

/** A call, with the calls before it and its time where those matter. */
export function showInput(name: string, { args, earlier = [], moment }: Input): string {
  const after = earlier.map((each) => showCall(name, each)).join(', ');
  const time = moment === undefined ? '' : new Date(moment).toISOString();
  const circumstances = [after && `after ${after}`, time && `at ${time}, with other random numbers`].filter(
    Boolean,
  );
  return [showCall(name, args), ...circumstances.map((each) => `(${each})`)].join(' ');
}

export function showExpectation(expected: Expectation): string {
  if ('expect' in expected) return showValue(expected.expect);
  return expected.throws === true ? 'an error' : `an error containing ${JSON.stringify(expected.throws)}`;
}

/** Reads as the end of a sentence whose subject is the call. */
export function showOutcome(outcome: Outcome): string {
  switch (outcome.status) {
    case 'returned':
      return `returned ${showValue(outcome.value)}`;
    case 'threw':
      return `threw ${outcome.name}: ${outcome.message}`;
    case 'invalid':
      return `could not run: ${outcome.message}`;
    case 'stopped':
      return STOPS[outcome.cause];
  }
}

/** The failing case in one sentence, with each of its parts cut to `length`. */
export function showFailure(name: string, failure: Failure, length = 2_000): string {
  const { expected, actual, flaw } = failure;
  const [call, outcome, wanted] = [
    showInput(name, failure),
    showOutcome(actual),
    showExpectation(expected),
  ].map((part) => clip(part, length));
  if (actual.status === 'invalid') return `The module ${outcome}`;
  return `${call} ${outcome}${flaw ? `, but ${FLAWS[flaw]}` : ''}; expected ${wanted}`;
}

/** Shows control and direction characters as escapes, so that text cannot drive a terminal. */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
    );
}
