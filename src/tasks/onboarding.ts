import * as z from 'zod';
import { AGENTS, TASK_AGENT_NAMES } from '#core/agent/registry.ts';
import { Refusal } from '#core/errors.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { configurationOf, storeSettings } from '#db/settings.ts';
import { runnersOf } from '#runs/platform.ts';
import { GitHub } from './github.ts';
import { hubUrl } from './hub/client.ts';
import { hubStatusSchema } from './hub/status.ts';
import { chooseAgent, sandboxProblem } from './plan.ts';
import { githubServer, githubToken, parseRemote, withoutLogins } from './remote.ts';

/** How a server is set up for repository tasks. It holds no secret. */
export const onboardingSchema = z.object({
  sandboxProblem: z.string().nullable(),
  github: z.object({ server: z.url(), token: z.enum(['stored', 'environment']).nullable() }),
  agent: z.object({
    harness: z.enum(TASK_AGENT_NAMES),
    command: z.string().nullable(),
    chosen: z.boolean().describe('False while it is only the default'),
  }),
  hasAuggieLogin: z.boolean(),
  followUpRepo: z.string().nullable(),
  hub: hubStatusSchema.extend({ url: z.url(), hasToken: z.boolean() }),
});
type Onboarding = z.infer<typeof onboardingSchema>;

const setting = z.string().trim().max(10_000).nullable().optional();

/** A field that is left out stays as it is, and null removes what was stored. */
export const onboardingChangeSchema = z.strictObject({
  githubToken: z
    .string()
    .trim()
    .regex(/^[!-~]{1,1000}$/, 'is not a token')
    .nullable()
    .optional(),
  agentHarness: z.enum(TASK_AGENT_NAMES).optional(),
  agentCommand: setting,
  auggieLogin: setting,
  followUpRepo: setting,
  hubToken: setting,
  hubRegion: z.enum(['na', 'eu']).optional(),
  hubConnected: z.boolean().optional(),
});
export type OnboardingChange = z.infer<typeof onboardingChangeSchema>;

export async function onboardingOf(env: Env): Promise<Onboarding> {
  const { settings, stored } = await configurationOf(env);
  const { agent, agentCommand } = chooseAgent(settings);
  const source = stored.GITHUB_TOKEN ? 'stored' : 'environment';
  return {
    sandboxProblem: await sandboxProblem(runnersOf(env)),
    github: { server: githubServer(settings), token: githubToken(settings) ? source : null },
    agent: {
      harness: agent,
      command: agentCommand ?? (AGENTS[agent].builtIn ? null : agent),
      chosen: Boolean(settings.HARNESS_AGENT_HARNESS ?? settings.HARNESS_AGENT_COMMAND),
    },
    hasAuggieLogin: Boolean(settings.AUGMENT_SESSION_AUTH),
    followUpRepo: settings.MOLT_FOLLOW_UP_REPO ? withoutLogins(settings.MOLT_FOLLOW_UP_REPO) : null,
    hub: {
      ...(await env.HUB.getByName('hub').status()),
      url: hubUrl(settings),
      hasToken: Boolean(settings.MOLTEN_HUB_TOKEN),
    },
  };
}

/** Checks every change before it stores any. */
export async function changeOnboarding(env: Env, change: OnboardingChange): Promise<void> {
  const { settings } = await configurationOf(env);
  const { agentHarness, agentCommand, followUpRepo, hubToken, hubRegion, hubConnected } = change;
  if (change.githubToken) {
    await new GitHub({ ...settings, GITHUB_TOKEN: change.githubToken }).user().catch((error) => {
      throw error instanceof Halt ? new Refusal(error.message) : error;
    });
  }
  if (agentHarness)
    chooseAgent(
      { ...settings, HARNESS_AGENT_COMMAND: undefined },
      { agentHarness, agentCommand: agentCommand ?? undefined },
    );
  if (followUpRepo) parseRemote(followUpRepo, settings);
  if (hubConnected && !(hubToken ?? settings.MOLTEN_HUB_TOKEN))
    throw new Refusal('Connecting to the hub needs its token.');

  const hub = env.HUB.getByName('hub');
  if (hubConnected === false || hubToken !== undefined) await hub.leave();
  const changes = {
    GITHUB_TOKEN: change.githubToken,
    HARNESS_AGENT_HARNESS: agentHarness,
    // A command belongs to the agent that it was given for.
    HARNESS_AGENT_COMMAND: agentHarness ? (agentCommand ?? null) : agentCommand,
    AUGMENT_SESSION_AUTH: change.auggieLogin,
    MOLT_FOLLOW_UP_REPO: followUpRepo,
    MOLTEN_HUB_TOKEN: hubToken,
    MOLTEN_HUB_REGION: hubRegion,
  };
  await storeSettings(
    env,
    Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined)),
  );
  if (hubConnected ?? hubToken) await hub.join();
}
