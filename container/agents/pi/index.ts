import type { AgentTool } from '@earendil-works/pi-agent-core';
import { plural } from '#core/text/describe.ts';
import type { Agent, AgentContext, TurnResult } from '../../agent.ts';
import { currentTools } from '../../tools/registry.ts';
import type { Workspace } from '../../workspace.ts';
import { createPi, piTool } from './create.ts';
import { systemPrompt } from './system-prompt.ts';

export function createPiAgent(context: AgentContext, workspace: Workspace): Agent {
  const { setup, referee } = context;
  const { model, maxToolCalls } = setup;
  let calls = 0;
  let ending: TurnResult | null = null;
  let tools: AgentTool[] = [];

  function refreshTools(): AgentTool[] {
    const giveUp = (detail: string): void => void (ending = { end: 'gave_up', detail });
    tools = currentTools({ ...context, workspace, giveUp }).map(piTool);
    return tools;
  }

  const parts = {
    model,
    referee,
    systemPrompt: systemPrompt(setup),
    tools: () => tools,
    callsLeft: () => maxToolCalls - calls,
  };
  refreshTools();
  const pi = createPi(parts, {
    beforeToolCall: async () => (ending ? { block: true, reason: 'You have given up.' } : undefined),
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
