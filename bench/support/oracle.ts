import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { sameValue } from '#core/value/compare.ts';
import type { Outcome } from '#core/value/outcome.ts';
import type { Value } from '#core/value/value.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import type { Task } from './tasks.ts';

type Answered = Task['fixtures'][number];

const SCRIPT = fileURLToPath(new URL('oracle.py', import.meta.url));
/** HumanEval+'s own margin. */
const TOLERANCE = 1e-6;
/** An input that the task's solution needs more steps for is left out. Any other program gets 20 times as many. */
const STEPS = 50_000;

export const numberOf = ({ name }: Task): string => name.split('-').at(-1) as string;

/** Python lets an empty text or dictionary stand in for a list, and some of HumanEval+'s inputs do. */
function isTypedLike({ fixtures }: Task, args: Value[]): boolean {
  const typeOf = (value: Value | undefined): string => (Array.isArray(value) ? 'list' : typeof value);
  return args.every((arg, at) => fixtures.some((fixture) => typeOf(fixture.args[at]) === typeOf(arg)));
}

/** Judges solutions to one task on HumanEval+'s inputs, wherever its solution and HumanEvalPack's agree. */
export class Oracle {
  readonly #verifier: Verifier;
  #fixtures: Answered[];

  private constructor(sandbox: Sandbox, task: Task, fixtures: Answered[]) {
    this.#verifier = new Verifier(sandbox, task, 0);
    this.#fixtures = fixtures;
  }

  /** Rows of other tasks than these are dropped unread. It runs HumanEval+'s solutions with python3. */
  static async forEach(tasks: Task[], jsonl: string, sandbox: Sandbox): Promise<Map<Task, Oracle>> {
    const wanted = new Set(tasks.map((task) => `HumanEval/${numberOf(task)}`));
    const rows = jsonl
      .trim()
      .split('\n')
      .map((line): { task_id: string } => JSON.parse(line))
      .filter(({ task_id }) => wanted.has(task_id));
    const answers: Record<string, Answered[]> = JSON.parse(
      execFileSync('python3', ['-I', SCRIPT], {
        input: JSON.stringify(rows),
        encoding: 'utf8',
        maxBuffer: Infinity,
      }),
    );
    const oracles = new Map<Task, Oracle>();
    for (const task of tasks) {
      const oracle = new Oracle(
        sandbox,
        task,
        (answers[numberOf(task)] ?? []).filter(({ args }) => isTypedLike(task, args)),
      );
      const disputed = new Set(await oracle.#failed(task.reference, STEPS, false));
      oracle.#fixtures = oracle.#fixtures.filter((fixture) => !disputed.has(fixture));
      if (oracle.#fixtures.length > 0) oracles.set(task, oracle);
    }
    return oracles;
  }

  /** An input that the source gets wrong, if there is one. */
  async refutation(source: string): Promise<Answered | undefined> {
    return (await this.#failed(source, 20 * STEPS, true))[0];
  }

  async #failed(source: string, steps: number, excusesSlowness: boolean): Promise<Answered[]> {
    const calls = this.#fixtures.map(({ args }) => ({ args, steps }));
    const [observed = []] = await this.#verifier.observe([source], calls, { stopAtRunaway: excusesSlowness });
    return this.#fixtures.filter(({ expect }, at) => {
      const outcome = observed[at]?.outcome as Outcome;
      if (outcome.status === 'stopped') return !excusesSlowness;
      return (
        outcome.status !== 'returned' ||
        !sameValue(expect, outcome.value, (a, b) => Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a)))
      );
    });
  }
}
