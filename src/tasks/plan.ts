import { posix } from 'node:path';
import { HARNESSES, type Harness } from '#core/agent/agent.ts';
import type { Api, Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import type { Settings } from '#core/settings/settings.ts';
import { chooseModel, type Inference } from '#inference/providers.ts';
import type { Runners } from '#runs/run.ts';
import type { TaskConfig } from './config.ts';
import { githubToken, parseRemote, withoutLogins, type Remote } from './remote.ts';
import { Secrets } from './secrets.ts';
import type { RepoSpec } from './state.ts';

const asHarness = (name: string): Harness | undefined => HARNESSES.find((harness) => harness === name);

/** The config's agent, else the server's, else the built-in pi. A command by itself says which harness it is. */
export function chooseAgent(
  settings: Settings,
  config: Partial<Pick<TaskConfig, 'agentHarness' | 'agentCommand'>> = {},
): Pick<RepoSpec, 'harness' | 'command'> {
  const { HARNESS_AGENT_HARNESS: named, HARNESS_AGENT_COMMAND: boundCommand } = settings;
  const implied = (command?: string): Harness | undefined =>
    command ? (!/\s/.test(command) && asHarness(posix.basename(command))) || 'command' : undefined;
  const bound = named ? asHarness(named.toLowerCase()) : implied(boundCommand);
  if (named && !bound) throw new Refusal(`HARNESS_AGENT_HARNESS must be one of ${HARNESSES.join(', ')}.`);

  const harness = config.agentHarness ?? bound ?? implied(config.agentCommand) ?? 'pi';
  const command = config.agentCommand || (harness === bound && boundCommand);
  if (command) return { harness, command };
  if (harness === 'command')
    throw new Refusal('The `command` agent needs agentCommand: the shell command to run.');
  return { harness, command: harness === 'pi' ? null : harness };
}

const ONLY_API: Partial<Record<Harness, Api>> = { claude: 'anthropic-messages', codex: 'openai-responses' };

async function modelFor(inference: Inference, harness: Harness, requested?: string): Promise<Model | null> {
  if (harness === 'auggie') {
    if (inference.settings.AUGMENT_SESSION_AUTH) return null;
    throw new Refusal(
      "auggie uses its vendor's own login. Set AUGMENT_SESSION_AUTH to what `auggie token print` gives.",
    );
  }
  const model = await chooseModel(inference, requested, { api: ONLY_API[harness] });
  if (!model && harness !== 'command')
    throw new Refusal(`${harness} needs a model. Set CODEMODE_PROVIDER, or give \`model\` as provider/id.`);
  return model;
}

function remotesOf({ repos }: TaskConfig, settings: Settings, admin: boolean): Remote[] {
  const parsed = repos.map((given) => parseRemote(given, settings));
  const remotes = [
    ...new Map(parsed.map((one) => [one.github ? one.url.toLowerCase() : one.url, one])).values(),
  ];
  const elsewhere = remotes.find(({ github }) => !github);
  if (elsewhere && !admin)
    throw new Refusal(
      `${withoutLogins(elsewhere.url)} is not on GitHub, and only an admin may use such a remote.`,
      403,
    );
  if (remotes.some(({ github }) => github) && !githubToken(settings))
    throw new Refusal(
      'Molt has no GitHub token. Set GITHUB_TOKEN, or have an admin add one at /admin/repositories.',
    );
  return remotes;
}

/** Why tasks cannot run on this platform, or null when they can. */
export async function sandboxProblem(runners: Runners): Promise<string | null> {
  return (await runners.taskSupport()).problem;
}

/** Turns a config into a task, or throws a Refusal that says why it could not run. */
export async function planTask(
  { inference, runners }: { inference: Inference; runners: Runners },
  config: TaskConfig,
  admin: boolean,
): Promise<RepoSpec> {
  const { settings } = inference;
  const remotes = remotesOf(config, settings, admin);
  const kept = { ...config, repos: remotes.map(({ url }) => withoutLogins(url)), images: [] as [] };
  if (new Secrets(settings).areIn(JSON.stringify([kept, remotes])))
    throw new Refusal(
      "The task holds one of this server's secrets, which would reach the agent or a remote. Take it out.",
    );
  const agent = chooseAgent(settings, config);
  const model = await modelFor(inference, agent.harness, config.model);
  const problem = await sandboxProblem(runners);
  if (problem) throw new Refusal(problem, 409);

  const attachments = config.images.map(({ mediaType, dataBase64 }, index) => ({
    name: `image-${index + 1}.${posix.basename(mediaType)}`,
    imageType: mediaType,
    data: dataBase64,
  }));
  return { kind: 'repo', config: kept, remotes, ...agent, model, attachments, origin: null };
}
