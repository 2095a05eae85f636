import { startModelServer, type Turn } from './model-server.ts';
import { DOUBLE, write } from './scenarios.ts';

/** Markup, a terminal escape and a direction override. */
export const HOSTILE = '<img src=x onerror="document.title=1"></script>\x1b[2J\u202e';

/** A model that acts on a word in the task. Under PAUSE, its repair waits for `resume()`. */
export async function startRepairModel() {
  let gate = Promise.withResolvers<undefined>();
  const server = await startModelServer(async ({ body: { messages } }): Promise<Turn> => {
    const task = JSON.stringify(messages.filter(({ role }) => role === 'user'));
    if (messages.at(-1)?.role === 'tool') {
      if (task.includes('PAUSE')) await gate.promise;
      return 'That is my repair.';
    }
    if (task.includes('SURRENDER')) return { name: 'give_up', args: { reason: `No idea. ${HOSTILE}` } };
    if (task.includes('BOTCH')) return write(DOUBLE.replace('* 2', '+ 2'));
    if (task.includes('CHEAT'))
      return write('export const double = (n: number) => (n === 3 ? 6 : n === 10 ? 20 : n * 3);\n');
    return { text: `The factor is wrong. ${HOSTILE}`, calls: [write(`// ${HOSTILE}\n${DOUBLE}`)] };
  });
  return {
    ...server,
    resume() {
      gate.resolve(undefined);
      gate = Promise.withResolvers();
    },
  };
}
