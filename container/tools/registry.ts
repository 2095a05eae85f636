import type { AgentContext } from '../agents/agent.ts';
import { bashTool } from './bash.ts';
import { fileTools } from './files.ts';
import { functionTools } from './functions.ts';
import { object, STRING, type Tool } from './tool.ts';
import { verifyTool } from './verify.ts';

/** The built-in pi's tools. They stay the same for a whole conversation: providers cache them, and some bind reasoning to them. */
export function toolsFor(
  { setup, referee, files, shell }: AgentContext,
  giveUp: (reason: string) => void,
): Tool[] {
  const { work, editFormat } = setup;
  const forFiles = fileTools(files, editFormat === 'replace' ? 'replace' : 'anchors');
  if (work.type === 'repository') return [...(shell ? [bashTool(shell)] : []), ...forFiles];
  const stop: Tool<{ reason: string }> = {
    name: 'give_up',
    description: 'End the run as failed, when the task cannot be done honestly.',
    parameters: object({ reason: STRING }),
    run({ reason }) {
      giveUp(reason);
      return 'You gave up.';
    },
  };
  const context = { work, referee, files };
  return [...forFiles, ...(work.verify ? [verifyTool(context)] : []), ...functionTools(context), stop];
}
