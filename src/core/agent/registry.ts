/** What Molt knows of an agent. Its code is the file of the same name under container/agents. */
export interface AgentRow {
  /** What it is and what it needs, as forms say it. */
  note: string;
  /** `own` is its vendor's model, which it reaches without the proxy. */
  model: 'required' | 'optional' | 'own' | 'none';
  /** The one protocol that it speaks to the proxy. */
  api?: 'anthropic-messages' | 'openai-responses';
  /** It runs inside the runner. Any other agent is a program, and gets a sandbox with a shell. */
  builtIn?: true;
  /** What `agentCommand` is to it: its program, or a whole line for Bash. Without this it takes none. */
  command?: 'program' | 'line';
  /** It can only repair a function, so it starts from the reference and does no task. */
  repairsOnly?: true;
  /** Its vendor's login: the setting that holds it, how to get one, and the hosts that take it. */
  login?: { setting: 'AUGMENT_SESSION_AUTH'; source: string; hosts: string[] };
}

const ROWS = {
  pi: { note: 'Built in. Works with any model.', model: 'required', builtIn: true, command: 'program' },
  baseline: {
    note: 'Built in. Searches small edits, with no model.',
    model: 'none',
    builtIn: true,
    repairsOnly: true,
  },
  claude: {
    note: 'Claude Code, installed on the server. Needs a model that speaks Messages.',
    model: 'required',
    api: 'anthropic-messages',
    command: 'program',
  },
  codex: {
    note: 'Codex, installed on the server. Needs a model that speaks Responses.',
    model: 'required',
    api: 'openai-responses',
    command: 'program',
  },
  auggie: {
    note: "Auggie, installed on the server. Holds its vendor's own login.",
    model: 'own',
    command: 'program',
    login: { setting: 'AUGMENT_SESSION_AUTH', source: '`auggie token print`', hosts: ['*.augmentcode.com'] },
  },
  command: {
    note: 'Your shell command, with the prompt on standard input.',
    model: 'optional',
    command: 'line',
  },
} satisfies Record<string, AgentRow>;

export type AgentName = keyof typeof ROWS;
export const AGENTS: Record<AgentName, AgentRow> = ROWS;
export const AGENT_NAMES = Object.keys(AGENTS) as [AgentName, ...AgentName[]];
export const TASK_AGENT_NAMES = AGENT_NAMES.filter((name) => !AGENTS[name].repairsOnly);

/** True for every agent but the built-in ones. Given a program, pi too is a program: the pi CLI. */
export function isProgram({ agent, agentCommand }: { agent: AgentName; agentCommand?: string }): boolean {
  return !AGENTS[agent].builtIn || agentCommand !== undefined;
}
