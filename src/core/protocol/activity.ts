import * as z from 'zod';

/** What an agent says and does, as the live view and the transcript show it. */
export const activitySchema = z.discriminatedUnion('type', [
  /** The next piece of the model's reply or reasoning; consecutive pieces join up. */
  z.object({ type: z.enum(['text', 'thinking']), text: z.string() }),
  /** `input` is the arguments as JSON text. */
  z.object({ type: z.literal('tool_call'), name: z.string(), input: z.string() }),
  z.object({ type: z.literal('tool_result'), name: z.string(), ok: z.boolean(), text: z.string() }),
]);
export type Activity = z.infer<typeof activitySchema>;

/** What the agent was told and what it did, in order. */
export type TranscriptEntry = { type: 'prompt'; text: string } | Activity;
