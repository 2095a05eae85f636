import * as z from 'zod';

export const connectionResultSchema = z.object({
  ok: z.boolean().describe('Whether the model answered'),
  callsTools: z.boolean().optional().describe('False for a model that needs the edit format `whole`'),
  message: z.string(),
});
export type ConnectionTest = z.infer<typeof connectionResultSchema>;
