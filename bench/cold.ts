import { tempFolder } from '../tests/support/molt.ts';
import { timePromptfoo } from './peers/promptfoo.ts';
import type { Benchmark } from './support/bench.ts';
import { installMolt, runMolt } from './support/commands.ts';
import { assertHealed } from './support/runs.ts';
import { inTurn, timed } from './support/timing.ts';

export const cold: Benchmark = {
  about: '`molt run wordcount`, installed, with no server running (--promptfoo)',
  async *run(bench) {
    const { seed, promptfoo } = bench.options;
    const [molt, used] = [installMolt(), tempFolder()];
    const timeMolt = (cwd: string): Promise<number> =>
      timed(async () =>
        assertHealed(await runMolt(molt, ['run', 'wordcount', '--seed', String(seed)], { cwd })),
      );
    for (const [name, folder, warmUps] of [
      ['used before', () => used, 1],
      ['new', tempFolder, 0],
    ] as const) {
      const [samples, peer] = await inTurn(
        { samples: bench.samples(5), warmUps },
        () => timeMolt(folder()),
        promptfoo ? () => timePromptfoo(promptfoo, folder()) : undefined,
      );
      yield {
        name: `molt run wordcount, data folder ${name}`,
        unit: 'ms',
        samples,
        peer: { name: 'promptfoo, one test', samples: peer },
        target: { atMost: 1 },
        note: 'Whole commands, with start-up and with no model.',
      };
    }
  },
};
