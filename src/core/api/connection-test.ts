import * as z from 'zod';
import { PROVIDER_NAME } from '../agent/model.ts';

export const connectionTestRequestSchema = z.strictObject({
  provider: z
    .string()
    .max(100)
    .regex(new RegExp(`^${PROVIDER_NAME}$`), { error: "must be a provider's name" }),
  model: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe("Its id. By default, the provider's default model"),
});

export const connectionTestSchema = z.object({
  ok: z.boolean().describe('Whether the model answered'),
  callsTools: z.boolean().optional().describe('False for a model that needs the edit format `whole`'),
  message: z.string(),
});
export type ConnectionTest = z.infer<typeof connectionTestSchema>;
