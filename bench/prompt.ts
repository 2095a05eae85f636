import type { ModelRequest } from '../tests/support/model-server.ts';
import type { Benchmark } from './support/bench.ts';
import { startRepairModel } from './support/model.ts';
import { heal } from './support/runs.ts';
import { repairTasks } from './support/tasks.ts';

/** What a provider reads before the conversation, in the order in which it caches them. */
function prefixOf({ body: { tools, messages } }: ModelRequest): string {
  const system = messages.filter(({ role }) => role === 'system' || role === 'developer');
  return JSON.stringify(tools) + system.map(({ content }) => content).join('');
}

const different = (prefixes: string[]): number => new Set(prefixes).size;

function sharedStart([first = '', ...others]: string[]): string {
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, length);
}

export const prompt: Benchmark = {
  about: 'The tokens of the system prompt and tool definitions, and whether they stay the same',
  async *run(bench) {
    // Its tables are large, and the other benchmarks share this process.
    const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
    const tasks = (await repairTasks(bench)).tasks.slice(0, Math.max(2, bench.samples(10)));
    const model = await startRepairModel(bench, tasks);
    const server = await bench.ownServer(model.env);
    const scenarios: string[][][] = [];
    for (const scenario of tasks) {
      const runs: string[][] = [];
      for (const seed of [bench.options.seed, bench.options.seed + 1]) {
        await heal(server, { scenario, seed });
        runs.push(model.requests.splice(0).map(prefixOf));
      }
      scenarios.push(runs);
    }
    yield {
      name: 'System prompt and tool definitions',
      unit: 'tokens',
      samples: scenarios.flat(2).map((prefix) => countTokens(prefix)),
      target: { under: 1_000 },
      note: 'Counted with o200k_base, with the tools as the JSON that is sent.',
    };
    yield {
      name: 'The start of them that all scenarios share',
      unit: 'tokens',
      samples: [countTokens(sharedStart(scenarios.flat(2)))],
    };
    const groups = {
      'the turns of a run': scenarios.flat(),
      'the runs of a scenario': scenarios.map((runs) => runs.flat()),
      [`${tasks.length} scenarios`]: [scenarios.flat(2)],
    };
    for (const [name, prefixes] of Object.entries(groups))
      yield {
        name: `Most versions of them over ${name}`,
        unit: 'versions',
        samples: [Math.max(...prefixes.map(different))],
        target: { under: 2 },
      };
  },
};
