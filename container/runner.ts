import type { WebSocket } from 'ws';
import type { AgentName } from '#core/agent/agent.ts';
import type { RefereeMessage, RunnerSetup } from '#core/protocol/runner.ts';
import type { Agent, AgentContext } from './agent.ts';
import { RefereeLink } from './referee-link.ts';
import type { Workspace } from './workspace.ts';

type CreateAgent = (context: AgentContext, workspace: Workspace) => Agent;

/** Loaded on demand, so that a runner which is not warm pays only for the agent that it uses. */
const AGENTS: Record<AgentName, () => Promise<CreateAgent>> = {
  pi: async () => (await import('./agents/pi/index.ts')).createPiAgent,
  baseline: async () => (await import('./agents/baseline/index.ts')).createBaselineAgent,
};

export async function preloadAgents(): Promise<void> {
  await AGENTS.baseline();
  await (await import('./agents/pi/model.ts')).preloadModelClient();
  await AGENTS.pi();
}

/**
 * Obeys the referee on `socket`. Agents report their failures, so anything thrown here is a fault
 * in Molt, and is left to end the process: the referee then blames the runner, not the agent.
 */
export function serveReferee(socket: WebSocket, workspace: Workspace): void {
  const link = new RefereeLink((frame) => socket.send(frame));
  let setup: RunnerSetup;
  let agent: Agent | null = null;
  let turn = new AbortController();
  // Resets and turns happen in the order asked for; aborts and replies must overtake them.
  let queue: Promise<void> = Promise.resolve();

  function reset(source: string | null, forget: boolean): void {
    workspace.clear();
    if (source !== null) workspace.place(setup.file, source);
    if (forget) agent = null;
  }

  async function work(prompt: string, signal: AbortSignal): Promise<void> {
    const tool = workspace.toolFile(setup);
    agent ??= (await AGENTS[setup.agent]())({ setup, referee: link, tool }, workspace);
    link.begin(signal);
    const ending = await agent.turn(prompt, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return { end: 'aborted', detail: '' } as const;
    });
    link.done(ending.end, ending.detail, await tool.read());
  }

  socket.on('message', (data) => {
    const message = JSON.parse(String(data)) as RefereeMessage;
    switch (message.type) {
      case 'setup':
        setup = message.setup;
        break;
      case 'reset':
        queue = queue.then(() => reset(message.source, message.forget));
        break;
      case 'prompt': {
        turn = new AbortController();
        const { signal } = turn;
        queue = queue.then(() => work(message.text, signal));
        break;
      }
      case 'abort':
        turn.abort();
        break;
      case 'reply':
      case 'refusal':
        link.receive(message);
    }
  });
}
