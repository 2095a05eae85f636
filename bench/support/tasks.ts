import { seededRandom } from '#core/random.ts';
import { GENERATED_FOLDER, scenarioSchema } from '#core/scenario/scenario.ts';
import { importHumanEvalPack } from '#import/humanevalpack.ts';
import { GuestPool } from '#local/guests/pool.ts';
import type { Value } from '#core/value/value.ts';
import type { Bench } from './bench.ts';

/** A scenario with a known bug and a known repair. */
export type Task = {
  name: string;
  prompt: string;
  export: string;
  file: string;
  reference: string;
  fault: { source: string };
  tolerance: number;
  fixtures: { args: Value[]; expect: Value }[];
};

export const SIZES = {
  small: { rules: 6, fixtures: 12 },
  large: { rules: 40, fixtures: 300 },
};
export type Size = keyof typeof SIZES;

/** A function that scores a list by random rules. The same seed and index always give the same one. */
export function generateTask(seed: number, index: number, size: Size = 'small'): Task {
  const random = seededRandom(seed * 1_000_003 + index);
  const upTo = (most: number): number => 1 + Math.floor(random() * most);
  const pick = (...choices: string[]): string => choices[upTo(choices.length) - 1] as string;
  const condition = (): string =>
    pick(
      `item > ${upTo(90)}`,
      `item <= ${upTo(90)}`,
      `item % ${1 + upTo(6)} === 1`,
      `item + ${upTo(20)} < limit`,
    );
  const amount = (): string =>
    pick(`item * ${1 + upTo(8)}`, `limit - ${upTo(30)}`, `Math.min(item, ${upTo(60)})`);
  const rules = Array.from(
    { length: SIZES[size].rules },
    () =>
      `    if (${condition()} ${pick('&&', '||')} ${condition()}) total ${pick('+=', '-=')} ${amount()};\n`,
  );
  const declaration = `function score(items, limit) {
  let total = 0;
  for (const item of items) {
    total += item;
${rules.join('')}  }
  return total;
}
`;
  const score = new Function(`return ${declaration}`)() as (items: number[], limit: number) => number;
  const name = `${size}-${index}`;
  return {
    name,
    prompt: 'score(items, limit) adds up the items, with the bonuses and penalties that the code lists.',
    export: 'score',
    tolerance: 0,
    file: `${GENERATED_FOLDER}/${name}.js`,
    reference: `export ${declaration}`,
    fault: { source: `export ${declaration.replace('total += item;', 'total -= item;')}` },
    fixtures: Array.from({ length: SIZES[size].fixtures }, () => {
      const [items, limit] = [Array.from({ length: 1 + upTo(6) }, () => upTo(100)), upTo(100)];
      return { args: [items, limit], expect: score(items, limit) };
    }),
  };
}

export async function importTasks(text: string): Promise<Task[]> {
  const pool = new GuestPool();
  try {
    const { scenarios } = await importHumanEvalPack(text, pool);
    return scenarios.map((scenario) => scenarioSchema.parse(scenario) as Task);
  } finally {
    await pool.close();
  }
}

/** HumanEvalPack's tasks if --humanevalpack names them, else generated ones. */
export async function repairTasks(bench: Bench): Promise<{ tasks: Task[]; origin: string }> {
  const { humanevalpack, seed } = bench.options;
  const all = humanevalpack
    ? await importTasks(bench.file('humanevalpack'))
    : Array.from({ length: 80 }, (_, index) => generateTask(seed, index));
  return {
    tasks: all.slice(0, bench.scaled(all.length)),
    origin: humanevalpack ? 'HumanEvalPack' : 'generated',
  };
}

/** The tasks as scenario files in the folder `tasks`. */
export const suiteFiles = (tasks: Task[]): Record<string, Task> =>
  Object.fromEntries(tasks.map((task) => [`tasks/${task.name}.json`, task]));
