import { GENERATED_FOLDER } from '#core/scenario/scenario.ts';
import {
  answers,
  startModelServer,
  USAGE,
  type ModelRequest,
  type ModelServer,
  type ToolCall,
  type Turn,
} from '../../tests/support/model-server.ts';
import type { Bench } from './bench.ts';
import type { Task } from './tasks.ts';

/** Read the file, write the repair, finish. */
export const TURNS = 3;

const FILE = new RegExp(`${GENERATED_FOLDER}/[\\w-]+\\.js`);

/** The same reply for a client that does not stream. */
function whole(reply: ToolCall | string, turn: number): Turn {
  const message =
    typeof reply === 'string'
      ? { content: reply }
      : {
          content: null,
          tool_calls: [
            {
              id: `call_${turn}`,
              type: 'function',
              function: { name: reply.name, arguments: JSON.stringify(reply.args) },
            },
          ],
        };
  return answers(200, {
    id: `reply_${turn}`,
    object: 'chat.completion',
    created: 0,
    model: 'scripted',
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: message.content ? 'stop' : 'tool_calls',
      },
    ],
    usage: {
      prompt_tokens: USAGE.input,
      completion_tokens: USAGE.output,
      total_tokens: USAGE.input + USAGE.output,
    },
  });
}

/** The next step in the repair of whichever task's file the conversation names. */
export function repair(tasks: Task[], { body }: ModelRequest): Turn {
  const path = FILE.exec(JSON.stringify(body.messages.find(({ role }) => role === 'user')))?.[0];
  const content = tasks.find(({ file }) => file === path)?.reference;
  const turn = body.messages.filter(({ role }) => role === 'assistant').length;
  const calls = [
    { name: 'read', args: { path } },
    { name: 'write', args: { path, content } },
  ];
  const reply = calls[turn] ?? 'The bug is repaired.';
  return body.stream ? reply : whole(reply, turn);
}

/** A model that answers at once, for Molt and its peers alike. */
export async function startRepairModel(bench: Bench, tasks: Task[]): Promise<ModelServer> {
  const model = await startModelServer((request) => repair(tasks, request));
  bench.defer(() => model.close());
  return model;
}
