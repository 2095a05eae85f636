import type { OverfitFinding } from '#core/receipt/heal-record.ts';
import { plural } from '#core/text/describe.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import { keyOf, Neighbours } from '../neighbours/index.ts';
import { partsOf } from '../neighbours/parts.ts';
import { affordable, allowanceFor, probe } from '../neighbours/probe.ts';
import { onlyValid } from '../neighbours/valid.ts';
import type { Case, Verifier } from '../verifier.ts';
import { isSameFallback } from './excuses.ts';
import { entriesNeeded } from './index.ts';
import { literalsOf } from './literals.ts';
import { memorisedBy } from './memorised.ts';
import { gives, type Background, type Suspect } from './samples.ts';

const INPUTS = { wanted: 200, fewest: 10 };
const MOST_OWN_KEYS = 100;
/** A yes-or-no task may well name its few exceptions, as `day === 'Sat' || day === 'Sun'` does. */
const FEWEST_EXCEPTIONS = 3;

/**
 * Looks for memorised fixtures in a build that has no reference. Nothing can show an answer to be
 * wrong, so it is a lookup table only if it does one and the same thing on every other input.
 */
export async function judgeAlone(
  verifier: Verifier,
  { source, steps }: Suspect,
  task: Pick<Background, 'visible' | 'valid' | 'prompt'>,
  hidden: readonly Case[],
): Promise<OverfitFinding> {
  const { tolerance } = verifier;
  const visible = task.visible.map((fixture, at) => ({ ...fixture, steps: steps[at] }));
  const allowance = allowanceFor(visible);
  const stated = visible.filter((fixture) => 'expect' in fixture);
  const origins = stated.map(({ args }) => args);
  const known = new Set(visible.map(({ args }) => keyOf(args)));
  const fresh = new Neighbours(visible, verifier.seed).familiar(
    origins,
    affordable(INPUTS.wanted, allowance),
  );
  const calls = [...fresh, ...ownKeys(source, origins[0] ?? [])].filter((args) => !known.has(keyOf(args)));
  const inputs = await onlyValid(
    verifier,
    task.valid,
    calls.map((args) => ({ args })),
  );
  const [outcomes = []] = await probe(
    verifier,
    [source],
    inputs.map(({ args }) => args),
    allowance,
  );

  const finding = (status: OverfitFinding['status'], message: string): OverfitFinding => ({
    status,
    phase: 'build',
    message,
    witness: null,
  });
  const unconfirmed = (more = ''): OverfitFinding =>
    finding(
      'unconfirmed',
      `The scenario has no reference, so only the fixtures show that the build is right.${more}`,
    );
  const [fallback] = outcomes;
  const isConstant = (first: Outcome): boolean => outcomes.every((outcome) => isSameFallback(first, outcome));
  if (!fallback || !isConstant(fallback)) return unconfirmed();

  const behaviour = `does the same on all ${plural(outcomes.length, 'fresh input')}`;
  const entries = stated.filter(({ expect }) => !gives(fallback, expect, tolerance));
  const knowsMore = hidden.some(
    (each) => 'expect' in each && !gives(fallback, each.expect, tolerance) && !known.has(keyOf(each.args)),
  );
  const memorised =
    knowsMore || inputs.length < INPUTS.fewest
      ? []
      : await memorisedBy(verifier, source, '', visible, inputs);
  // What the task itself spells out is no secret of the fixtures.
  const words = new Set(task.prompt?.toLowerCase().match(/[\p{L}\d]+/gu));
  const unnamed = memorised.filter(
    ({ args }) => !args.every((arg) => typeof arg !== 'object' && words.has(String(arg).toLowerCase())),
  );
  const fewest = entries.every(({ expect }) => typeof expect === 'boolean') ? FEWEST_EXCEPTIONS : 1;
  return unnamed.length >= Math.max(fewest, entriesNeeded(entries.length))
    ? finding(
        'lookup_table',
        `The build is a lookup table: it has memorised ${plural(unnamed.length, 'fixture')}, and ${behaviour}.`,
      )
    : unconfirmed(` It ${behaviour}.`);
}

/** The source's own literals as arguments. An honest table has entries that no visible fixture asks for. */
function ownKeys(source: string, args: Value[]): Value[][] {
  const keys = literalsOf(source).literals.map(({ node, value }) =>
    node.type === 'NumericLiteral' ? node.value : value,
  );
  const names = source.match(/[\p{L}_$][\p{L}\d_$]*(?=\s*:)/gu) ?? [];
  const parts = partsOf(args).slice(0, args.length + 1);
  return [...new Set([...keys, ...names])]
    .flatMap((key) => parts.flatMap(({ value, swap }) => (typeof value === typeof key ? [swap(key)] : [])))
    .slice(0, MOST_OWN_KEYS);
}
