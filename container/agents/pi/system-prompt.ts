import type { AgentSetup } from '#core/protocol/agent.ts';

const FUNCTION =
  'You write and repair small TypeScript or JavaScript functions. Each is in one ES module that exports it. It runs in a sandbox, with no imports, files or network.';
const GENERAL =
  'A referee checks the file, also on inputs that you cannot see, so solve the general problem. Special-casing the examples fails the run.';

function ownLines({ work, editFormat }: AgentSetup): (string | false)[] {
  if (work.type === 'repository') {
    return [
      'You are a coding agent in a checkout of a repository. Act by calling tools: code in a reply changes nothing.',
      'Read AGENTS.md or the README first, if there is one. Read a file before you edit it, and follow the conventions that you find.',
      'When you have finished, reply without a tool call.',
    ];
  }
  if (editFormat === 'whole')
    return [
      FUNCTION,
      'The code block in your reply replaces the file, so give all of it, with its export.',
      GENERAL,
    ];
  return [
    FUNCTION,
    'Act by calling tools: code in a reply changes nothing, so save it with write or edit. Paths are relative to the workspace. Read a file before you repair it, and change only what is wrong.',
    work.verify && 'After a change, call verify, and keep going until it passes.',
    GENERAL,
    'When you have finished, reply in one sentence without a tool call.',
  ];
}

/** Names nothing of the task, so that it is the same for every run of a contender and providers can cache it. */
export function systemPrompt(setup: AgentSetup): string {
  return [ownLines(setup).filter(Boolean).join('\n'), setup.systemPrompt].filter(Boolean).join('\n\n');
}
