import { posix } from 'node:path';
import { defaultLabel, type AgentInfo } from '#core/agent/agent.ts';
import type { Contender, SettledContender } from '#core/agent/contender.ts';
import { modelName, type Model } from '#core/agent/model.ts';
import { AGENT_NAMES, AGENTS, isProgram, type AgentName } from '#core/agent/registry.ts';
import { Refusal } from '#core/errors.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { chooseModel, type Inference } from '#inference/providers.ts';

export const SET_A_MODEL =
  'Set CODEMODE_PROVIDER and CODEMODE_MODEL under Admin, Providers, or in .env and restart Molt; or name a model as provider/id.';

/** A command by itself says which agent it is: `/opt/bin/claude` is claude, and `make fix` is a line for Bash. */
export function agentOfCommand(command: string): AgentName {
  const program = /\s/.test(command) ? null : posix.basename(command);
  return AGENT_NAMES.find((name) => name === program && AGENTS[name].command) ?? 'command';
}

export function requireCommand(agent: AgentName, agentCommand: string | undefined): void {
  if (AGENTS[agent].command === 'line' && !agentCommand)
    throw new Refusal(`The \`${agent}\` agent needs agentCommand: the shell command to run.`);
}

/** Refuses a field that `agent` would ignore, since the receipt would then name something that had no effect. */
function checkFields({ settings }: Inference, agent: AgentName, contender: Contender): void {
  const { model, command, login } = AGENTS[agent];
  const usesProxy = model === 'required' || model === 'optional';
  const unused = [
    !usesProxy && contender.model && 'model',
    !usesProxy && contender.effort && 'effort',
    model === 'none' && contender.systemPrompt && 'systemPrompt',
    !command && contender.agentCommand && 'agentCommand',
  ].find(Boolean);
  if (unused)
    throw new Refusal(`The ${agent} agent uses no ${unused}. Leave that out, or choose another agent.`);
  requireCommand(agent, contender.agentCommand);
  if (login && !settings[login.setting])
    throw new Refusal(
      `${agent} uses its vendor's own login. Set ${login.setting} to what ${login.source} gives.`,
    );
}

async function modelFor(inference: Inference, agent: AgentName, contender: Contender): Promise<Model | null> {
  const { model: need, api } = AGENTS[agent];
  if (need === 'none' || need === 'own') return null;
  const model = await chooseModel(inference, contender.model, { effort: contender.effort, api });
  if (model || (need === 'optional' && !contender.effort)) return model;
  const who = need === 'optional' ? 'An effort' : `The agent ${agent}`;
  throw new Refusal(`${who} needs a model, and none is configured. ${SET_A_MODEL}`);
}

/** With no agent named, it is pi; or the baseline, when there is no model and nothing asks for one. */
async function defaultAgent(inference: Inference, contender: Contender): Promise<[AgentName, Model | null]> {
  const { model, effort, systemPrompt } = contender;
  if (effort || systemPrompt) return ['pi', await modelFor(inference, 'pi', contender)];
  const found = await chooseModel(inference, model);
  return [found ? 'pi' : 'baseline', found];
}

/** Fills in a contender's defaults and chooses its model, or refuses it with the fix. */
export async function settleContender(inference: Inference, contender: Contender): Promise<SettledContender> {
  const { label, agentCommand, systemPrompt, effort, editFormat = 'anchors' } = contender;
  const named = contender.agent ?? (agentCommand ? agentOfCommand(agentCommand) : null);
  if (named) checkFields(inference, named, contender);
  const [agent, model] = named
    ? [named, await modelFor(inference, named, contender)]
    : await defaultAgent(inference, contender);
  return { label, agent, model, agentCommand, systemPrompt, effort, editFormat };
}

/** What may be shown of a contender. */
export function agentInfo(contender: SettledContender): AgentInfo {
  const { agent: name, label, effort, editFormat, systemPrompt, agentCommand } = contender;
  const model = contender.model && modelName(contender.model);
  // A suite gives its edit format to every contender, and only the built-in pi has a use for it.
  const formatCounts = model !== null && !isProgram(contender) && editFormat !== 'anchors';
  return {
    name,
    model,
    label: label ?? defaultLabel(name, model),
    ...(effort && { effort }),
    ...(formatCounts && { editFormat }),
    ...(systemPrompt && { systemPrompt, promptDigest: sha256(systemPrompt) }),
    ...(agentCommand && { commandDigest: sha256(agentCommand) }),
  };
}
