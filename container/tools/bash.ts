import type { AgentShell } from '../shell/agent-shell.ts';
import { COUNT, object, STRING, type Tool } from './tool.ts';

const COMMAND_SECONDS = 600;

export function bashTool(shell: AgentShell): Tool<{ command: string; timeout?: number }> {
  return {
    name: 'bash',
    description: `Run a shell command, and get the end of its output. timeout is in seconds (default ${COMMAND_SECONDS}).`,
    parameters: object({ command: STRING }, { timeout: { ...COUNT, maximum: 86_400 } }),
    async run({ command, timeout = COMMAND_SECONDS }, turn) {
      const signal = AbortSignal.any([AbortSignal.timeout(timeout * 1_000), ...(turn ? [turn] : [])]);
      const { exitCode, output } = await shell.run('bash', ['-c', command], { signal });
      if (exitCode === 0) return output || '(no output)';
      throw new Error(`${output}\n${exitCode === null ? 'It ran out of time.' : `Exit code ${exitCode}.`}`);
    },
  };
}
