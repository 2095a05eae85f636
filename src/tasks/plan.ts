import { posix } from 'node:path';
import { agentInfo, agentOfCommand, requireCommand, settleContender } from '#agents/contenders.ts';
import type { Contender } from '#core/agent/contender.ts';
import { AGENTS, TASK_AGENT_NAMES, type AgentName } from '#core/agent/registry.ts';
import { Refusal } from '#core/errors.ts';
import type { Settings } from '#core/settings/settings.ts';
import type { Inference } from '#inference/providers.ts';
import type { Runners } from '#runs/run.ts';
import type { TaskConfig } from './config.ts';
import { githubToken, parseRemote, withoutLogins, type Remote } from './remote.ts';
import { Secrets } from '#runs/secrets.ts';
import type { TaskSpec } from './state.ts';

/** The config's agent, else the server's, else the built-in pi. The server's command goes only with the server's agent. */
export function chooseAgent(
  settings: Settings,
  config: Partial<Pick<TaskConfig, 'agentHarness' | 'agentCommand'>> = {},
): { agent: AgentName; agentCommand?: string } {
  const { HARNESS_AGENT_HARNESS: named, HARNESS_AGENT_COMMAND: serversCommand } = settings;
  const implied = (command?: string): AgentName | undefined =>
    command ? agentOfCommand(command) : undefined;
  const servers = named
    ? TASK_AGENT_NAMES.find((name) => name === named.toLowerCase())
    : implied(serversCommand);
  if (named && !servers)
    throw new Refusal(`HARNESS_AGENT_HARNESS must be one of ${TASK_AGENT_NAMES.join(', ')}.`);

  const agent = config.agentHarness ?? servers ?? implied(config.agentCommand) ?? 'pi';
  const agentCommand = config.agentCommand || (agent === servers ? serversCommand : undefined);
  requireCommand(agent, agentCommand);
  return { agent, agentCommand };
}

function contenderFor(settings: Settings, config: TaskConfig): Contender {
  const { label, model, systemPrompt, effort, editFormat } = config;
  const chosen = chooseAgent(settings, config);
  // The config need not know that the server's agent brings its own model.
  return {
    ...chosen,
    label,
    systemPrompt,
    effort,
    editFormat,
    ...(AGENTS[chosen.agent].model !== 'own' && { model }),
  };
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
  return (await runners.sandboxSupport()).problem;
}

/** Turns a config into a task, or throws a Refusal that says why it could not run. `given` replaces the config's contender. */
export async function planTask(
  { inference, runners }: { inference: Inference; runners: Runners },
  config: TaskConfig,
  admin: boolean,
  given?: Contender,
): Promise<TaskSpec> {
  const { settings } = inference;
  const remotes = remotesOf(config, settings, admin);
  const kept = { ...config, repos: remotes.map(({ url }) => withoutLogins(url)), images: [] as [] };
  if (new Secrets(settings).areIn(JSON.stringify([kept, remotes])))
    throw new Refusal(
      "The task holds one of this server's secrets, which would reach the agent or a remote. Take it out.",
    );
  const contender = await settleContender(inference, given ?? contenderFor(settings, config));
  if (AGENTS[contender.agent].repairsOnly || contender.editFormat === 'whole')
    throw new Refusal(
      `"${agentInfo(contender).label}" can work only on a function. Choose another contender.`,
    );
  const problem = await sandboxProblem(runners);
  if (problem) throw new Refusal(problem, 409);

  const attachments = config.images.map(({ mediaType, dataBase64 }, index) => ({
    name: `image-${index + 1}.${posix.basename(mediaType)}`,
    imageType: mediaType,
    data: dataBase64,
  }));
  return { kind: 'repo', config: kept, remotes, ...contender, attachments, origin: null };
}
