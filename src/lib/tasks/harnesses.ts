import type { Harness } from '#core/agent/agent.ts';

/** What each agent needs, as the forms say it. */
export const HARNESS_NOTES: Record<Harness, string> = {
  pi: 'Built in. Works with any model.',
  codex: 'Installed on the server. Needs an OpenAI-compatible model.',
  claude: 'Installed on the server. Needs a model that speaks Messages.',
  auggie: "Installed on the server. Holds its vendor's own login.",
  command: 'Your shell command, with the prompt on standard input.',
};
