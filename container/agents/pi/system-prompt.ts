import type { RunnerSetup } from '#core/protocol/runner.ts';

/** Names nothing of the task, so that it is the same for every run and providers can cache it. */
export function systemPrompt({ verify }: RunnerSetup): string {
  return [
    'You write and repair small TypeScript or JavaScript tools. A tool is one ES module that exports a function. It runs in a sandbox, with no imports, files or network.',
    'Act by calling tools: code in a reply changes nothing, so save it with write or edit. Paths are relative to the workspace. Read a file before you repair it, and change only what is wrong.',
    verify && 'After a change, call verify, and keep going until it passes.',
    'A referee checks the saved file, also on inputs that you cannot see, so solve the general problem. Special-casing the examples fails the run.',
    'When you have finished, reply in one sentence without a tool call.',
  ]
    .filter(Boolean)
    .join('\n');
}
