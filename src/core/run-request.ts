import * as z from 'zod';
import { AGENT_NAMES, EDIT_FORMATS, type AgentInfo } from './agent.ts';
import type { RunKind } from './receipt.ts';
import type { SettingName } from './settings.ts';
import { VERDICTS, type Reason, type Verdict } from './verdict.ts';

/** How to run a scenario. */
export const runOptionsSchema = z.strictObject({
  agent: z.enum(AGENT_NAMES).optional(),
  model: z.string().min(1).max(200).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .optional(),
  editFormat: z.enum(EDIT_FORMATS).optional(),
  /** `fresh` heals with no memory of the build, so that repair is measured and not recall. */
  conversation: z.enum(['kept', 'fresh']).optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

export const runRequestSchema = runOptionsSchema.extend({
  scenario: z.union([z.string(), z.looseObject({})], {
    error: 'must be a scenario, or the name of a saved one',
  }),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export const runFilterSchema = z.object({
  verdict: z.string().toUpperCase().pipe(z.enum(VERDICTS)).optional(),
  q: z.string().max(200).optional(),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, { error: 'must be the `next` of an earlier page' })
    .optional(),
});
export type RunFilter = z.infer<typeof runFilterSchema>;

/** A run as lists show it. */
export interface RunSummary {
  id: string;
  kind: RunKind;
  title: string;
  status: 'queued' | 'running' | 'ended';
  agent: string;
  model: string | null;
  verdict: Verdict | null;
  reason: Reason | null;
  message: string | null;
  shared: boolean;
  createdAt: string;
  ms: number | null;
}

export interface RunPage {
  runs: RunSummary[];
  next: string | null;
}

/** What a server would do with a run that names no agent, and why. */
export interface ServerStatus {
  /** Null when the settings name a model that cannot be used; `notices` then says why. */
  agent: AgentInfo | null;
  notices: string[];
  /** For admins: the SHA-256 of each setting that is set, so that a command can compare its own. */
  settings: Partial<Record<SettingName, string>>;
}
