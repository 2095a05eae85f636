import * as z from 'zod';
import { usageSchema } from '../agent/usage.ts';
import { endingSchema } from './verdict.ts';

export const RECEIPT_FORMAT = 1;

const phaseRecordSchema = z.object({
  phase: z.string(),
  ok: z.boolean(),
  ms: z.number(),
  skipped: z.literal(true).optional(),
});
export type PhaseRecord = z.infer<typeof phaseRecordSchema>;

export const signatureSchema = z.object({
  algorithm: z.literal('Ed25519'),
  /** Both are base64url. */
  publicKey: z.string(),
  value: z.string(),
});
export type Signature = z.infer<typeof signatureSchema>;

/** What the receipts of every kind of run have in common. */
export const envelopeSchema = endingSchema.extend({
  format: z.literal(RECEIPT_FORMAT),
  id: z.string(),
  createdAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
  usage: usageSchema,
  phases: z.array(phaseRecordSchema).describe('The phases that the run reached'),
  versions: z.object({ molt: z.string(), runtime: z.string() }),
  signature: signatureSchema,
});
export type Envelope = z.infer<typeof envelopeSchema>;
