import { OUTPUT_CHARS } from '#core/protocol/operations.ts';
import type { Activity } from '#core/protocol/activity.ts';
import type { Agent, AgentContext } from '../agent.ts';
import type { Launcher } from './launch.ts';

/** A line longer than this is a whole file in a tool's result, which is not worth holding. */
const MOST_LINE_CHARS = 4_000_000;

/** An agent that is a program. It starts afresh for each turn, with the prompt on its standard input. */
export function createAgent({ setup, referee, shell }: AgentContext): Agent {
  if (!shell) throw new Error(`${setup.agent} needs a sandbox.`);
  return {
    async turn(prompt, signal, attached = []) {
      const { launch } = (await import(`./programs/${setup.agent}.ts`)) as { launch: Launcher };
      const images = attached.flatMap(({ path, imageType }) => (imageType ? path : []));
      const {
        program = setup.agentCommand ?? setup.agent,
        args,
        env,
        read,
      } = await launch(setup, { prompt, images });
      let said = '';
      let unfinished = '';
      const report = (activity: Activity): void => {
        if (activity.type === 'text') said = (said + activity.text).slice(-OUTPUT_CHARS / 2);
        referee.report(activity);
      };
      const say = (text: string): void => report({ type: 'text', text });
      const readLines = (text: string): void => {
        const lines = (unfinished + text).split('\n');
        unfinished = lines.pop()?.slice(-MOST_LINE_CHARS) ?? '';
        for (const line of lines) read?.(line).forEach(report);
      };
      // A program that prints events keeps its standard error for its own log.
      const streams = read ? { onStdout: readLines } : { onStdout: say, onStderr: say };
      const { exitCode, output } = await shell.run(program, args, { env, input: prompt, signal, ...streams });
      readLines('\n');
      const detail = (said + output.slice(-OUTPUT_CHARS / 2)).toWellFormed();
      if (exitCode === null) return { end: 'aborted', detail };
      return { end: exitCode === 0 ? 'finished' : 'failed', detail, exitCode };
    },
  };
}
