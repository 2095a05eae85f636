import * as z from 'zod';
import { agentInfoSchema } from '../agent/agent.ts';
import type { SettingName } from '../settings/settings.ts';

/** What a server would do with a run that names no agent, and why. */
export const serverStatusSchema = z.object({
  agent: agentInfoSchema
    .nullable()
    .describe('Null when the settings name a model that cannot be used. `notices` then says why'),
  notices: z.array(z.string()),
  settings: z
    .partialRecord(z.string() as z.ZodType<SettingName, SettingName>, z.string())
    .describe("For admins, digests of the environment's settings"),
});
export type ServerStatus = z.infer<typeof serverStatusSchema>;
