import * as z from 'zod';

/** One thing that verifying a receipt established, disproved, or could not settle. */
const findingSchema = z.object({
  subject: z.enum(['signature', 'key', 'checks', 'witness', 'scenario', 'hidden']),
  status: z.enum(['confirmed', 'failed', 'unconfirmed']),
  message: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;

/** Plain text, since a newer Molt may have signed a kind or a reason that this one does not know. */
export const headingSchema = z.object({
  id: z.string(),
  kind: z.string(),
  verdict: z.string(),
  reason: z.string().nullable(),
});

/** The result of `molt verify`, and the reply to `POST /api/verify`. */
export const verificationSchema = z.object({
  ok: z.boolean().describe("True when nothing failed, whatever the receipt's verdict"),
  /** What the receipt says. Null unless a trusted key signed it. */
  receipt: headingSchema.nullable(),
  findings: z.array(findingSchema),
});
export type Verification = z.infer<typeof verificationSchema>;
