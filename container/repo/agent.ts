import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OUTPUT_CHARS, type AgentOrder, type Exit, type Operations } from '#core/protocol/checkout.ts';
import type { Referee } from '../agent.ts';
import { LAUNCHES } from './harnesses.ts';
import { run } from './processes.ts';

/** A line longer than this is a whole file in a tool's result, which is not worth holding. */
const MOST_LINE_CHARS = 4_000_000;

async function runProgram(order: AgentOrder, images: string[], referee: Referee): Promise<Exit> {
  const { program, args, env, read } = await LAUNCHES[order.harness](order, images);
  let said = '';
  let unfinished = '';
  const report: Referee['report'] = (activity) => {
    if (activity.type === 'text') said = (said + activity.text).slice(-OUTPUT_CHARS / 2);
    referee.report(activity);
  };
  const { exitCode, output } = await run(program, args, {
    env,
    dir: order.dir,
    input: order.prompt,
    signal: AbortSignal.timeout(order.timeoutMs),
    onStdout(text) {
      if (!read) return report({ type: 'text', text });
      const lines = (unfinished + text).split('\n');
      unfinished = lines.pop()?.slice(-MOST_LINE_CHARS) ?? '';
      lines.flatMap(read).forEach(report);
    },
  });
  return { exitCode, output: said + output.slice(-OUTPUT_CHARS / 2) };
}

export function agentOperation(referee: Referee): Operations<'agent'> {
  return {
    async agent(given) {
      // Outside the workspace, so that they are no part of the patch.
      const folder = await mkdtemp(join(tmpdir(), 'attached-'));
      const files = given.attachments.map((file) => ({ ...file, path: join(folder, file.name) }));
      await Promise.all(files.map(({ path, data }) => writeFile(path, data, 'base64')));
      const listing = files.length > 0 ? ['\nAttached files:', ...files.map(({ path }) => `- ${path}`)] : [];
      const order = { ...given, prompt: [given.prompt, ...listing].join('\n') };

      if (order.command === null) return (await import('./pi.ts')).runPi(order, referee);
      const images = files.flatMap(({ path, imageType }) => (imageType ? path : []));
      return runProgram(order, images, referee);
    },
  };
}
