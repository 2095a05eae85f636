import { OUTPUT_CHARS, type AgentOrder, type Exit } from '#core/protocol/checkout.ts';
import type { Referee } from '../agent.ts';
import { createPi, piTool } from '../agents/pi/create.ts';
import { codingTools } from './tools.ts';

const SYSTEM_PROMPT = [
  'You are a coding agent in a checkout of a repository. Act by calling tools: code in a reply changes nothing.',
  'Read AGENTS.md or the README first, if there is one. Read a file before you edit it, and follow the conventions that you find.',
  'When you have finished, reply without a tool call.',
].join('\n');

/** The built-in agent: the heal loop's pi, with a shell. */
export async function runPi(order: AgentOrder, referee: Referee): Promise<Exit> {
  const { model, prompt, attachments, dir, timeoutMs } = order;
  const deadline = AbortSignal.timeout(timeoutMs);
  const tools = codingTools(dir, deadline).map(piTool);
  const pi = createPi({
    model,
    referee,
    systemPrompt: SYSTEM_PROMPT,
    tools: () => tools,
    callsLeft: () => Infinity,
  });
  deadline.addEventListener('abort', () => pi.abort());

  await pi.prompt(
    prompt,
    attachments.flatMap(({ imageType, data }) =>
      imageType ? { type: 'image', mimeType: imageType, data } : [],
    ),
  );
  const error = pi.state.errorMessage ?? '';
  return { exitCode: deadline.aborted ? null : error ? 1 : 0, output: error.slice(0, OUTPUT_CHARS) };
}
