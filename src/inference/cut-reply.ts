import { showCount } from '#core/text/figures.ts';
import type { ModelFailure, Reservation } from './ledger-port.ts';

/** A reply that stops this far short of its limit was stopped by something else. */
const WELL_SHORT = 0.9;

/** Names the limit that cut a reply off. Null if that was a lower one of the agent's own. */
export function cutReplyFailure(
  { model, outputTokens, adaptations }: Reservation,
  askedTokens: number | null,
  writtenTokens: number | undefined,
): ModelFailure | null {
  const cut = (tokens: number, cause: string): ModelFailure => ({
    reason: 'budget',
    message: `The reply of ${model.id} was cut off after ${showCount(tokens)} tokens, ${cause}`,
  });
  if (writtenTokens && writtenTokens < outputTokens * WELL_SHORT) {
    return cut(
      writtenTokens,
      `though MOLT_MAX_OUTPUT_TOKENS allows ${showCount(model.maxOutputTokens)}. Its context is full, or its server has a lower limit.`,
    );
  }
  if (outputTokens === model.maxOutputTokens)
    return cut(outputTokens, 'the limit for one reply. Raise MOLT_MAX_OUTPUT_TOKENS, or lower the effort.');
  if (outputTokens === adaptations.outputLimit)
    return cut(
      outputTokens,
      'the most that its provider allows. Lower the effort, or give it a larger context.',
    );
  if (outputTokens === askedTokens) return null;
  return cut(outputTokens, "which was all that was left of the run's budget. MOLT_TOKEN_BUDGET sets that.");
}
