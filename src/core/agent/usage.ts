export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Null when the price is unknown. */
  costUsd: number | null;
}

export const NO_USAGE: Readonly<Usage> = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
