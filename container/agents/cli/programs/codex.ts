import type { Activity } from '#core/protocol/activity.ts';
import { fieldsOf } from '#core/value/untyped-json.ts';
import { eventOf, prose, toolCall, toolResult } from '../events.ts';
import { modelOf, type Launcher } from '../launch.ts';

function read(line: string): Activity[] {
  const event = eventOf(line);
  const item = fieldsOf(event.item);
  if (event.type === 'error') return prose('text', event.message);
  if (event.type === 'item.started' && item.type === 'command_execution')
    return toolCall('shell', { command: item.command });
  if (event.type !== 'item.completed') return [];
  if (item.type === 'command_execution')
    return toolResult('shell', item.exit_code === 0, item.aggregated_output);
  if (item.type === 'file_change') return toolCall('apply_patch', item.changes);
  return prose(item.type === 'reasoning' ? 'thinking' : 'text', item.text);
}

export const launch: Launcher = async (setup, { images }) => {
  const { id, baseUrl, token } = modelOf(setup);
  const settings = {
    model_provider: 'molt',
    'model_providers.molt.name': 'Molt',
    'model_providers.molt.base_url': baseUrl,
    'model_providers.molt.env_key': 'MOLT_RUN_TOKEN',
    'model_providers.molt.wire_api': 'responses',
    'model_providers.molt.request_max_retries': 0,
    web_search: 'disabled',
    // Its helper agents would ask for other models, in messages that the proxy does not pass.
    'features.multi_agent': false,
    'features.multi_agent_v2': false,
    'agents.enabled': false,
    'analytics.enabled': false,
    check_for_update_on_startup: false,
    ...(setup.systemPrompt && { developer_instructions: setup.systemPrompt }),
  };
  return {
    args: [
      ...['exec', '--json', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox'],
      ...images.flatMap((path) => ['--image', path]),
      ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${JSON.stringify(value)}`]),
      ...['--model', id, '-'],
    ],
    env: { MOLT_RUN_TOKEN: token },
    read,
  };
};
