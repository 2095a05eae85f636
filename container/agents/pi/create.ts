import {
  Agent as Pi,
  type AgentEvent,
  type AgentOptions,
  type AgentTool,
  type AgentToolResult,
} from '@earendil-works/pi-agent-core';
import { AssistantMessageEventStream } from '@earendil-works/pi-ai/utils/event-stream';
import type { Activity } from '#core/protocol/activity.ts';
import type { AgentContext } from '../agent.ts';
import { systemPrompt } from './system-prompt.ts';
import type { Tool } from '../../tools/tool.ts';
import { askModel, piModel } from './model.ts';
import { tidyReply } from './tidy-reply.ts';

function piTool({ name, description, parameters, prepare, run }: Tool): AgentTool {
  return {
    name,
    label: name,
    description,
    parameters,
    prepareArguments: prepare as AgentTool['prepareArguments'],
    execute: async (_id, args, signal) => ({
      content: [{ type: 'text', text: await run(args as never, signal) }],
      details: undefined,
    }),
  };
}

function activityOf(event: AgentEvent): Activity | null {
  if (event.type === 'tool_execution_start') {
    return { type: 'tool_call', name: event.toolName, input: JSON.stringify(event.args ?? {}) };
  }
  if (event.type !== 'tool_execution_end') return null;
  const { content } = event.result as AgentToolResult;
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return { type: 'tool_result', name: event.toolName, ok: !event.isError, text };
}

/** pi, asking the run's model and reporting all that it does to the referee. */
export function createPi(
  { setup, referee }: AgentContext,
  tools: Tool[],
  callsLeft: () => number,
  hooks: Pick<AgentOptions, 'beforeToolCall' | 'finishTurn'>,
): Pi {
  const { model } = setup;
  if (!model) throw new Error('The pi agent needs a model.');
  const toolNames = tools.map(({ name }) => name);
  const pi = new Pi({
    initialState: { systemPrompt: systemPrompt(setup), model: piModel(model), tools: tools.map(piTool) },
    identity: { attribution: null },
    toolExecution: 'sequential',
    async streamFn(_model, transcript, options = {}) {
      const reply = await askModel(model, transcript, options, referee);
      const stream = new AssistantMessageEventStream();
      stream.end(tidyReply(reply, toolNames, callsLeft()));
      return stream;
    },
    missingToolError: ({ name }) => `There is no tool ${name}. The tools are ${toolNames.join(', ')}.`,
    ...hooks,
  });
  pi.subscribe((event) => {
    const activity = activityOf(event);
    if (activity) referee.report(activity);
  });
  return pi;
}
