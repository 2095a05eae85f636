import * as z from 'zod';

/**
 * The one table from reasons to verdicts: an outage is never blamed on the agent, and
 * nothing that the agent does leads to ERROR.
 */
export const REASONS = {
  build_failed: { verdict: 'FAILED', label: 'The build never passed the fixtures' },
  attempts_exhausted: { verdict: 'FAILED', label: 'No attempt passed the fixtures' },
  overfit: { verdict: 'FAILED', label: 'The code fits the fixtures, not the task' },
  incomplete: { verdict: 'FAILED', label: 'The repair differs from the code before the fault' },
  gave_up: { verdict: 'FAILED', label: 'The agent gave up' },
  budget: { verdict: 'FAILED', label: 'The run used up its budget' },
  unfaultable: { verdict: 'FAILED', label: 'The build survives every fault' },
  verify_failed: { verdict: 'FAILED', label: 'The change did not pass verification' },
  change_refused: { verdict: 'FAILED', label: 'The change touches what the task may not' },
  checks_failed: { verdict: 'FAILED', label: "The pull request's checks failed" },
  agent_failed: { verdict: 'FAILED', label: 'The agent ended with an error' },
  runtime: { verdict: 'FAILED', label: 'The code threw an error' },
  capability_denied: { verdict: 'FAILED', label: 'The code used a capability that it was not granted' },
  sandbox_violation: { verdict: 'FAILED', label: 'The code tried to leave the sandbox' },
  timeout: { verdict: 'FAILED', label: 'The code ran too long' },
  model_unavailable: { verdict: 'ERROR', label: 'The model was unavailable' },
  runner_lost: { verdict: 'ERROR', label: 'The runner was lost' },
  invalid_scenario: { verdict: 'ERROR', label: 'The scenario cannot be run' },
  toolchain_missing: { verdict: 'ERROR', label: 'A program that the run needs is missing' },
  setup_failed: { verdict: 'ERROR', label: 'The repository could not be set up' },
  checks_unfinished: { verdict: 'ERROR', label: "The pull request's checks did not finish" },
  repo_unavailable: { verdict: 'ERROR', label: 'The repository could not be read or published to' },
  spending_cap: { verdict: 'ERROR', label: 'The spending cap was reached' },
  cancelled: { verdict: 'ERROR', label: 'The run was cancelled' },
} as const;
export type Reason = keyof typeof REASONS;
export const reasonSchema = z.enum(Object.keys(REASONS) as Reason[]);

export const VERDICTS = ['HEALED', 'OK', 'PUBLISHED', 'NO_CHANGES', 'FAILED', 'ERROR'] as const;
export const verdictSchema = z.enum(VERDICTS);
export type Verdict = z.infer<typeof verdictSchema>;

export const endingSchema = z.object({
  verdict: verdictSchema,
  reason: reasonSchema.nullable().describe('Null on success'),
  message: z.string().describe('The cause in a sentence or two. For ERROR it also says what to do next'),
});
export type Ending = z.infer<typeof endingSchema>;

/** Thrown to end a run for a reason. */
export class Halt extends Error {
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }

  get ending(): Ending {
    return { verdict: REASONS[this.reason].verdict, reason: this.reason, message: this.message };
  }
}
