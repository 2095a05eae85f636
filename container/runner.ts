import type { WebSocket } from 'ws';
import { messageOf } from '#core/errors.ts';
import type { Operation, Operations } from '#core/protocol/operations.ts';
import type { RunnerRequest } from '#core/protocol/runner-lease.ts';
import type { RefereeMessage } from '#core/protocol/runner.ts';
import { agentOperations } from './agents/operations.ts';
import { RefereeLink } from './referee-link.ts';

/** A sandbox's role, or undefined for a light runner. */
export type RunnerRole = RunnerRequest['role'] | undefined;

/** A runner can do only what its role calls for: the publisher, which holds a token, runs no command. */
async function operationsOf(
  role: RunnerRole,
  link: RefereeLink,
  root: string,
): Promise<Partial<Operations<Operation>>> {
  if (!role) return agentOperations(link, root, false);
  const { missingPrograms } = await import('./shell/processes.ts');
  if (role === 'publisher')
    return { missingPrograms, ...(await import('./checkout/publisher.ts')).publisherOperations };
  const { workspaceOperations } = await import('./checkout/workspace.ts');
  return {
    missingPrograms,
    ...workspaceOperations,
    ...(role === 'agent' && agentOperations(link, root, true)),
  };
}

/** Obeys the referee on `socket`, for one run whose workspace is `root`. */
export function serveReferee(socket: WebSocket, role: RunnerRole, root: string): void {
  const link = new RefereeLink((frame) => socket.send(frame));
  const operations = operationsOf(role, link, root);

  async function perform(operation: Operation, args: object): Promise<void> {
    try {
      const work = (await operations)[operation];
      if (!work) throw new Error(`This runner cannot ${operation}.`);
      link.send({ type: 'result', value: await work(args as never) });
    } catch (error) {
      link.send({ type: 'failure', message: messageOf(error) });
    }
  }

  socket.on('message', (data) => {
    const message = JSON.parse(String(data)) as RefereeMessage;
    link.receive(message);
    if (message.type === 'operation') void perform(message.operation, message.args);
  });
}
