import { mkdir, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Harness } from '#core/agent/agent.ts';
import type { AgentOrder } from '#core/protocol/checkout.ts';
import type { Activity } from '#core/protocol/runner.ts';
import { claudeReader, readCodex, readPi } from './transcripts.ts';

/** How to start an agent's program. The prompt is on its standard input. */
interface Launch {
  program: string;
  args: string[];
  env: Record<string, string | undefined>;
  /** Reads one line of a program that prints events. */
  read?(line: string): Activity[];
}

type Launcher = (order: AgentOrder, images: string[]) => Promise<Launch>;

/** Linux's limit on one argument. */
const ARGUMENT_BYTES = 128 * 1024;

/** Anthropic's clients add the /v1 themselves. */
const withoutVersion = (baseUrl: string): string => baseUrl.replace(/\/v1$/, '');

function needed({
  command,
  model,
  harness,
}: AgentOrder): NonNullable<AgentOrder['model']> & { program: string } {
  if (!command || !model) throw new Error(`${harness} needs a program and a model.`);
  return { ...model, program: command };
}

/** Each is pointed at the proxy with the run's token. Molt's sandbox stands in for their own, and their approvals. */
export const LAUNCHES: Record<Harness, Launcher> = {
  command: async ({ command, model }) => ({
    program: 'bash',
    args: ['-c', command ?? ''],
    env: model
      ? {
          MOLT_MODEL: model.id,
          ...(model.api === 'anthropic-messages'
            ? { ANTHROPIC_BASE_URL: withoutVersion(model.baseUrl), ANTHROPIC_API_KEY: model.token }
            : { OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: model.token }),
        }
      : {},
  }),

  async pi(order, images) {
    const { program, id, api, baseUrl, token, contextWindow, maxOutputTokens } = needed(order);
    const folder = join(homedir(), '.pi', 'agent');
    const molt = {
      api,
      baseUrl: api === 'anthropic-messages' ? withoutVersion(baseUrl) : baseUrl,
      apiKey: token,
      models: [{ id, contextWindow, maxTokens: maxOutputTokens, input: ['text', 'image'] }],
    };
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, 'models.json'), JSON.stringify({ providers: { molt } }));
    return {
      program,
      args: [
        ...['--print', '--mode', 'json', '--no-session', '--provider', 'molt', '--model', id],
        ...images.map((path) => `@${path}`),
      ],
      env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
      read: readPi,
    };
  },

  async codex(order, images) {
    const { program, id, baseUrl, token } = needed(order);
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
    };
    return {
      program,
      args: [
        ...['exec', '--json', '--skip-git-repo-check', '--dangerously-bypass-approvals-and-sandbox'],
        ...images.flatMap((path) => ['--image', path]),
        ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${JSON.stringify(value)}`]),
        ...['--model', id, '-'],
      ],
      env: { MOLT_RUN_TOKEN: token },
      read: readCodex,
    };
  },

  async claude(order) {
    const { program, id, baseUrl, token, maxOutputTokens } = needed(order);
    return {
      program,
      args: [
        ...['--print', '--output-format', 'stream-json', '--verbose', '--dangerously-skip-permissions'],
        ...['--model', id, '--disallowedTools', 'WebSearch,WebFetch'],
      ],
      env: {
        ANTHROPIC_BASE_URL: withoutVersion(baseUrl),
        ANTHROPIC_API_KEY: token,
        // The run's token is good for one model, so that one does the small jobs too.
        ...Object.fromEntries(
          ['HAIKU', 'SONNET', 'OPUS'].map((size) => [`ANTHROPIC_DEFAULT_${size}_MODEL`, id]),
        ),
        CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens),
        CLAUDE_CODE_MAX_RETRIES: '2',
        CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: '1',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      },
      read: claudeReader(),
    };
  },

  async auggie({ command, prompt, login }) {
    const fits = Buffer.byteLength(prompt) < ARGUMENT_BYTES && !prompt.includes('\0');
    const file = join(tmpdir(), 'molt-prompt.txt');
    if (!fits) await writeFile(file, prompt);
    return {
      program: command ?? '',
      args: ['--print', '--quiet', ...(fits ? [prompt] : ['--instruction-file', file])],
      env: { AUGMENT_SESSION_AUTH: login, AUGMENT_DISABLE_AUTO_UPDATE: '1' },
    };
  },
};
