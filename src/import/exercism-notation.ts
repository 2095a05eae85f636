// The data is written for people to translate, so some of its text stands for a value: "pi/4", or "a === b".

interface Described {
  property: string;
  input: Record<string, unknown>;
  expected: unknown;
}

const MOST_NOTATION_CHARS = 200;
const MATHS_NAME = /\b(pi|tau|e|ln|log|exp|sqrt|sin|cos|tan)\b|π/g;
const COMPARISON = /[\w)\]] (===?|!==?|<=|>=|&&|\|\|) -?\w/;

/** Every value inside, each with its place. The elements of a list share one. */
function leavesOf(value: unknown, place: string): { place: string; leaf: unknown }[] {
  if (typeof value !== 'object' || value === null) return [{ place, leaf: value }];
  return Object.entries(value).flatMap(([key, item]) =>
    leavesOf(item, Array.isArray(value) ? place : `${place}.${key.slice(0, 40)}`),
  );
}

const isShortText = (leaf: unknown): leaf is string =>
  typeof leaf === 'string' && leaf.length <= MOST_NOTATION_CHARS;

function isFormula(leaf: unknown): boolean {
  const rest = isShortText(leaf) ? leaf.replace(MATHS_NAME, '') : null;
  return rest !== null && rest !== leaf && /^[-+*/^().\d ]*$/.test(rest);
}

/** A condition or a member of an input, as code. Text that is made of the input's own words is a result. */
function codeIn({ input, expected }: Described, exercise: string): string | undefined {
  const given = JSON.stringify(leavesOf(input, '').map(({ leaf }) => (typeof leaf === 'string' ? leaf : '')));
  const names = new Set([...Object.keys(input), ...exercise.split('-')]);
  return leavesOf(expected, '')
    .flatMap(({ place, leaf }) => (place !== '.error' && isShortText(leaf) ? leaf : []))
    .find((text) => {
      const [word = '', member] = /^[a-z_]\w*(\.[a-z])?/i.exec(text) ?? [];
      const name = member ? word.slice(0, -2) : word;
      const isCode = COMPARISON.test(text) || (member !== undefined && names.has(name));
      return name !== '' && isCode && !given.includes(name);
    });
}

/** The cases that hold such text, each with the first of it. */
export function notationsIn<Case extends Described>(cases: Case[], exercise: string): Map<Case, string> {
  const leaves = cases.flatMap((one) =>
    leavesOf({ input: one.input, expected: one.expected }, one.property.slice(0, 100)).map((found) => ({
      ...found,
      one,
    })),
  );
  const notations = new Map<Case, string>();
  // A formula counts where other cases have numbers, and none has other text.
  for (const peers of Map.groupBy(leaves, ({ place }) => place).values()) {
    const texts = peers.filter(({ leaf }) => typeof leaf === 'string');
    if (peers.some(({ leaf }) => typeof leaf === 'number') && texts.every(({ leaf }) => isFormula(leaf)))
      for (const { one, leaf } of texts) if (!notations.has(one)) notations.set(one, String(leaf));
  }
  for (const one of cases) {
    const code = codeIn(one, exercise);
    if (code) notations.set(one, code);
  }
  return notations;
}
