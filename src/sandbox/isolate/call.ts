import type { Outcome } from '#core/value/outcome.ts';
import { decode, encode } from '#core/value/value.ts';
import type { Call, Observation } from '../types.ts';
import { isAccident } from './accidents.ts';
import { Comparisons } from './comparisons.ts';
import { EXHAUSTED, thrown } from './thrown.ts';
import type { World } from './world.ts';

/** A compiled module: evaluating it gives the export under test. */
export type CompiledModule = (step: () => void) => Promise<[unknown]>;

/** Turns of the event loop with nothing left to wait for, after which a promise will never settle. */
const IDLE_TURNS = 20;
/** A timer takes a real turn of the event loop, so it is charged like this many steps. */
const TIMER_STEPS = 1_000;

const { stringify } = JSON;
const realSetTimeout = setTimeout;
const realClearTimeout = clearTimeout;

async function evaluate(
  program: CompiledModule,
  call: Call,
  args: unknown[],
  step: () => void,
): Promise<Outcome> {
  let tool: unknown;
  try {
    [tool] = await program(step);
  } catch (error) {
    const outcome = thrown(error);
    if (outcome.status !== 'threw') return outcome;
    return { status: 'invalid', message: `Loading it threw ${outcome.name}: ${outcome.message}` };
  }
  if (typeof tool !== 'function') return { status: 'invalid', message: 'The export is not a function' };
  for (const earlier of call.earlier ?? []) {
    try {
      await tool(...earlier.map(decode));
    } catch {
      // Only what an earlier call leaves behind matters.
    }
  }
  let result: unknown;
  try {
    result = await tool(...args);
  } catch (error) {
    const outcome = thrown(error);
    return outcome.status === 'threw' && isAccident(error) ? { ...outcome, accident: true } : outcome;
  }
  return { status: 'returned', value: encode(result) };
}

/** Gives a function that says whether the arguments have changed since. */
function watchArguments(args: unknown[]): () => boolean {
  const before = stringify(encode(args));
  return () => {
    try {
      return stringify(encode(args)) !== before;
    } catch {
      return true;
    }
  };
}

export async function observe(program: CompiledModule, call: Call, world: World): Promise<Observation> {
  let left = call.steps;
  // Once spent, every later step throws too, so catching the error gains nothing.
  const step = (): void => {
    if (--left < 0) throw EXHAUSTED;
  };
  const comparisons = new Comparisons(step);
  const args = call.args.map(decode);
  const changedArgs = call.inspect ? watchArguments(args) : null;

  let outcome: Outcome | undefined;
  const settled = evaluate(program, call, args, step)
    .catch((): Outcome => ({ status: 'returned', value: { $opaque: 'a value that throws when it is read' } }))
    .then((result) => void (outcome ??= result));
  const turn = (): Promise<void> =>
    new Promise((resolve) => {
      const timer = realSetTimeout(resolve, 0);
      void settled.then(() => resolve(realClearTimeout(timer)));
    });

  // Most calls settle within a few microtasks, and then need no timer.
  for (let tick = 0; tick < 12 && !outcome; tick++) await undefined;
  for (let idle = 0; !outcome && left >= 0 && idle < IDLE_TURNS; idle++) {
    await turn();
    if (outcome) break;
    try {
      if (!world.advance()) continue;
    } catch (error) {
      outcome = thrown(error);
    }
    left -= TIMER_STEPS;
    idle = 0;
  }

  const steps = call.steps - Math.max(left, 0);
  if (left < 0) outcome = { status: 'stopped', cause: 'steps' };
  // Ends whatever the call left running.
  left = -1;
  return {
    outcome: outcome ?? { status: 'stopped', cause: 'pending' },
    steps,
    ...(world.logs ? { logs: world.logs } : {}),
    ...(changedArgs?.() ? { changedArgs: true } : {}),
    ...(call.inspect && world.consulted ? { ambient: true } : {}),
    ...comparisons.report(),
  };
}
