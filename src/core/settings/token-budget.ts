import type { Settings } from './settings.ts';

/** An agent with a shell reads a repository, and sends all that it has read with each request. */
export const TOKEN_BUDGETS = { files: 500_000, shell: 5_000_000 };

export function tokenBudgetOf(settings: Settings, { shell = false } = {}): number {
  return settings.MOLT_TOKEN_BUDGET ?? TOKEN_BUDGETS[shell ? 'shell' : 'files'];
}
