import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Activity } from '#core/protocol/activity.ts';
import { fieldsOf, listOf } from '#core/value/untyped-json.ts';
import { piModel } from '../../pi/model.ts';
import { eventOf, prose, toolCall, toolResult, words } from '../events.ts';
import { modelOf, type Launcher } from '../launch.ts';

function read(line: string): Activity[] {
  const event = eventOf(line);
  if (event.type === 'tool_execution_start') return toolCall(event.toolName, event.args);
  if (event.type === 'tool_execution_end')
    return toolResult(event.toolName, !event.isError, fieldsOf(event.result).content);
  const { role, content, errorMessage } = fieldsOf(event.message);
  if (event.type !== 'message_end' || role !== 'assistant') return [];
  return [...listOf(content).flatMap(words), ...prose('text', errorMessage)];
}

export const launch: Launcher = async (setup, { images }) => {
  const proxied = modelOf(setup);
  const { api, baseUrl, provider, ...model } = piModel(proxied);
  const molt = { api, baseUrl, apiKey: proxied.token, models: [model] };
  const folder = join(homedir(), '.pi', 'agent');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'models.json'), JSON.stringify({ providers: { molt } }));
  return {
    args: [
      ...['--print', '--mode', 'json', '--no-session', '--provider', 'molt', '--model', model.id],
      ...(setup.systemPrompt ? ['--append-system-prompt', setup.systemPrompt] : []),
      ...images.map((path) => `@${path}`),
    ],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    read,
  };
};
