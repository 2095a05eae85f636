import { Agent } from '@earendil-works/pi-agent-core';
import { AssistantMessageEventStream } from '@earendil-works/pi-ai/utils/event-stream';
import { OUTPUT_CHARS, type AgentOrder, type Exit } from '#core/repo-protocol.ts';
import type { Referee } from '../agent.ts';
import { activityOf, piTool } from '../pi/index.ts';
import { askModel, piModel } from '../pi/model.ts';
import { tidyReply } from '../pi/tidy-reply.ts';
import { codingTools } from './tools.ts';

const SYSTEM_PROMPT = [
  'You are a coding agent in a checkout of a repository. Act by calling tools: code in a reply changes nothing.',
  'Read AGENTS.md or the README first, if there is one. Read a file before you edit it, and follow the conventions that you find.',
  'When you have finished, reply without a tool call.',
].join('\n');

/** The built-in agent: the heal loop's pi, with a shell. */
export async function runPi(order: AgentOrder, referee: Referee): Promise<Exit> {
  const { model, prompt, attachments, dir, timeoutMs } = order;
  if (!model) throw new Error('The pi agent needs a model.');
  const deadline = AbortSignal.timeout(timeoutMs);
  const tools = codingTools(dir, deadline).map(piTool);
  const names = tools.map(({ name }) => name);

  const pi = new Agent({
    initialState: { systemPrompt: SYSTEM_PROMPT, model: piModel(model), tools },
    identity: { attribution: null },
    toolExecution: 'sequential',
    async streamFn(_model, transcript, options = {}) {
      const stream = new AssistantMessageEventStream();
      stream.end(tidyReply(await askModel(model, transcript, options, referee), names, Infinity));
      return stream;
    },
    missingToolError: ({ name }) => `There is no tool ${name}. The tools are ${names.join(', ')}.`,
  });
  pi.subscribe((event) => {
    const activity = activityOf(event);
    if (activity) referee.report(activity);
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
