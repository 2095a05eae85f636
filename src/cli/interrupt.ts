import { request, type Connection } from '#client/http.ts';
import { messageOf } from '#core/errors.ts';
import { warn } from './output.ts';

/** Ctrl-C cancels the work, which would otherwise go on spending, now or at the server's next start. */
export function cancelOnInterrupt(server: Connection, cancelPath: string): void {
  const others = process.listeners('SIGINT');
  process.removeAllListeners('SIGINT').once('SIGINT', () => {
    for (const listener of others) process.on('SIGINT', listener);
    request(server, 'POST', cancelPath).catch((error) => warn(messageOf(error)));
  });
}
