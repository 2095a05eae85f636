import { fileTools } from './files.ts';
import { generatedTools } from './generated.ts';
import { object, STRING, type Tool, type ToolContext } from './tool.ts';
import { verifyTool } from './verify.ts';

/** Every tool that the agent has just now. The base tools come first and never change, so providers can cache them. */
export function currentTools(context: ToolContext): Tool[] {
  const listTools: Tool<object> = {
    name: 'list_tools',
    description: 'List the base tools and the generated ones.',
    parameters: object({}),
    run: () => ['Base tools:', ...base.map(line), 'Generated tools:', ...generated().map(line)].join('\n'),
  };
  const giveUp: Tool<{ reason: string }> = {
    name: 'give_up',
    description: 'End the run as failed, when the task cannot be done honestly.',
    parameters: object({ reason: STRING }),
    run({ reason }) {
      context.giveUp(reason);
      return 'You gave up.';
    },
  };
  const all: Tool[] = [...fileTools(context), verifyTool(context), listTools, giveUp];
  const base = all.filter(({ name }) => name !== 'verify' || context.setup.verify);
  const reserved = all.map(({ name }) => name);
  const generated = (): Tool[] => generatedTools(context, reserved);
  return [...base, ...generated()];
}

const line = ({ name, description }: Tool): string => `- ${name}: ${description}`;
