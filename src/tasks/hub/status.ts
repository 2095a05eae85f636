import * as z from 'zod';

export const hubStatusSchema = z.object({
  state: z.enum(['offline', 'connecting', 'online', 'retrying', 'refused']),
  detail: z.string(),
});
export type HubStatus = z.infer<typeof hubStatusSchema>;
