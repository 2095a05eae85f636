import type { TurnResult } from '#core/protocol/agent.ts';
import type { Attempt } from '#core/receipt/heal-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { clip } from '#core/text/describe.ts';
import { showExit } from '#core/text/figures.ts';
import type { Blame } from '#inference/blame.ts';
import type { Ledger } from '#inference/ledger.ts';
import { lastWords } from '#runs/programs.ts';

/** How one turn of an agent went. None of it decides whether the work is right. */
export interface Turn {
  end: Attempt['end'];
  ms: number;
  /** A sentence on what cut the turn short, or empty. */
  trouble: string;
  /** The end of a program's output. */
  output: string;
  /** Set when there can be no further turn. */
  halt?: Halt;
}

interface Circumstances extends Blame {
  ledger: Ledger | null;
  /** Whether the agent can do nothing without the proxy. */
  needsModel: boolean;
  /** What limits the turn's time, as a message names it. */
  limit: string;
}

/** Who is to blame for how a turn ended. These rules hold for every agent, on scenarios and tasks. */
export function readTurn(
  { end, detail, exitCode }: TurnResult,
  { ledger, failure, provoked, needsModel, limit }: Circumstances,
): Pick<Turn, 'end' | 'trouble' | 'halt'> {
  const halted = (last: Turn['end'], halt: Halt): ReturnType<typeof readTurn> => ({
    end: last,
    trouble: halt.message,
    halt,
  });
  // Only what the proxy saw can blame the model's provider. Some programs exit with 0 after such a failure.
  if (failure)
    return halted(
      failure.reason === 'budget' ? 'budget' : 'model_error',
      new Halt(failure.reason, failure.message),
    );
  if ((end === 'failed' || end === 'model_error') && needsModel && !ledger?.reached()) {
    const message = `The agent did not reach the proxy, so no model has run. Check how it is installed, and CODEMODE_AI_BASE_URL if that is set.${lastWords(detail)}`;
    return halted('model_error', new Halt('runner_lost', message));
  }
  if (end === 'gave_up') return halted(end, new Halt(end, `The agent gave up: ${clip(detail, 500)}`));
  if (end === 'aborted') return { end: 'timeout', trouble: `The turn ran past ${limit}.` };
  if (end === 'tool_cap') return { end, trouble: 'The turn reached CODEMODE_MAX_TOOL_CALLS.' };
  if (provoked) return { end, trouble: provoked };
  if (end === 'finished') return { end, trouble: '' };
  const exit = exitCode === undefined ? null : `The agent ${showExit(exitCode)}.${lastWords(detail)}`;
  return { end, trouble: exit ?? clip(detail, 500) };
}
