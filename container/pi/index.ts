import {
  Agent as Pi,
  type AgentEvent,
  type AgentTool,
  type AgentToolResult,
} from '@earendil-works/pi-agent-core';
import { AssistantMessageEventStream } from '@earendil-works/pi-ai/utils/event-stream';
import { plural } from '#core/describe.ts';
import type { Activity } from '#core/runner-protocol.ts';
import type { Agent, AgentContext } from '../agent.ts';
import { currentTools } from '../tools/registry.ts';
import type { Tool } from '../tools/tool.ts';
import type { Workspace } from '../workspace.ts';
import { askModel, piModel } from './model.ts';
import { systemPrompt } from './system-prompt.ts';
import { tidyReply } from './tidy-reply.ts';

type Ending = Awaited<ReturnType<Agent['turn']>>;

export function piTool({ name, description, parameters, prepare, run }: Tool): AgentTool {
  return {
    name,
    label: name,
    description,
    parameters,
    prepareArguments: prepare as AgentTool['prepareArguments'],
    execute: async (_id, args) => ({
      content: [{ type: 'text', text: await run(args as never) }],
      details: undefined,
    }),
  };
}

export function activityOf(event: AgentEvent): Activity | null {
  if (event.type === 'tool_execution_start') {
    return { type: 'tool_call', name: event.toolName, input: JSON.stringify(event.args ?? {}) };
  }
  if (event.type !== 'tool_execution_end') return null;
  const { content } = event.result as AgentToolResult;
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return { type: 'tool_result', name: event.toolName, ok: !event.isError, text };
}

export function createPiAgent(context: AgentContext, workspace: Workspace): Agent {
  const { setup, referee } = context;
  const { model, maxToolCalls } = setup;
  if (!model) throw new Error('The pi agent needs a model.');
  let calls = 0;
  let ending: Ending | null = null;
  let tools: AgentTool[] = [];

  function refreshTools(): AgentTool[] {
    const giveUp = (detail: string): void => void (ending = { end: 'gave_up', detail });
    tools = currentTools({ ...context, workspace, giveUp }).map(piTool);
    return tools;
  }
  const toolNames = (): string[] => tools.map(({ name }) => name);

  const pi = new Pi({
    initialState: { systemPrompt: systemPrompt(setup), model: piModel(model), tools: refreshTools() },
    identity: { attribution: null },
    toolExecution: 'sequential',
    async streamFn(_model, transcript, options = {}) {
      const reply = await askModel(model, transcript, options, referee);
      const stream = new AssistantMessageEventStream();
      stream.end(tidyReply(reply, toolNames(), maxToolCalls - calls));
      return stream;
    },
    beforeToolCall: async () => (ending ? { block: true, reason: 'You have given up.' } : undefined),
    missingToolError: ({ name }) => `There is no tool ${name}. The tools are ${toolNames().join(', ')}.`,
    prepareNextTurnWithContext: (turn) => ({ context: { ...turn.context, tools: refreshTools() } }),
    // Counted here because calls to unknown tools, and malformed ones, never reach beforeToolCall.
    finishTurn({ toolResults }, signal) {
      calls += toolResults.length;
      if (calls >= maxToolCalls) {
        ending ??= {
          end: 'tool_cap',
          detail: `The turn reached its cap of ${plural(maxToolCalls, 'tool call')}.`,
        };
      }
      return ending || signal?.aborted ? { action: 'end' } : undefined;
    },
  });
  pi.subscribe((event) => {
    const activity = activityOf(event);
    if (activity) referee.report(activity);
  });

  return {
    async turn(prompt, signal) {
      calls = 0;
      ending = null;
      pi.state.tools = refreshTools();
      signal.addEventListener('abort', () => pi.abort());
      if (!signal.aborted) await pi.prompt(prompt);
      if (signal.aborted) return { end: 'aborted', detail: '' };
      const detail = pi.state.errorMessage;
      return ending ?? (detail ? { end: 'model_error', detail } : { end: 'finished', detail: '' });
    },
  };
}
