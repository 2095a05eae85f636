import { Socket } from 'node:net';
import { parseArgs } from 'node:util';
import { messageOf } from '#core/errors.ts';
import type { Operations, TaskCall } from '#core/protocol/checkout.ts';
import { RefereeLink } from '../referee-link.ts';
import { refereeServer } from '../serve.ts';
import { agentOperation } from './agent.ts';
import { openEgress } from './egress.ts';
import { missingTools } from './processes.ts';
import { publisherOperations } from './publisher.ts';
import { workspaceOperations } from './workspace.ts';

// A repository task's runner. Its working folder is the workspace, and its environment is its commands'.

const { values: options } = parseArgs({
  options: {
    role: { type: 'string' },
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '0' },
    /** With no network to listen on: an open connection to the referee. */
    fd: { type: 'string' },
    /** With no network to go out by: `port:path`, a loopback port that leads to a socket file. */
    egress: { type: 'string' },
    /** `name:port` on the host's own loopback, to be reached at the same port here. */
    tunnel: { type: 'string', multiple: true, default: [] },
  },
});

// Agents tidy up with `pkill node`.
process.title = 'molt-runner';

const server = refereeServer((socket) => {
  const link = new RefereeLink((frame) => socket.send(frame));
  const operations: Partial<Operations<TaskCall['operation']>> = {
    missingTools,
    ...(options.role === 'publisher' ? publisherOperations : workspaceOperations),
    ...(options.role === 'agent' && agentOperation(link)),
  };
  socket.on('message', async (data) => {
    const { operation, args } = JSON.parse(String(data)) as TaskCall;
    try {
      const perform = operations[operation];
      if (!perform) throw new Error(`The ${options.role} cannot ${operation}.`);
      link.answer({ type: 'result', value: await perform(args as never) });
    } catch (error) {
      link.answer({ type: 'failure', message: messageOf(error) });
    }
  });
});

if (options.egress) openEgress(options.egress, options.tunnel);
if (options.fd) server.emit('connection', new Socket({ fd: Number(options.fd) }));
else server.listen(Number(options.port), options.host);
console.log('ready');
