import * as z from 'zod';
import { RECEIPT_FORMAT, type Envelope } from '#core/receipt/envelope.ts';
import { RUN_KINDS, type RunSearch, type RunSummary } from '#core/api/runs.ts';
import type { Verification } from '#subjects/function/proof/finding.ts';
import { next, reason, time, usage, verdict } from './common.ts';

const kind = z.enum(RUN_KINDS);

export const run = z
  .object({
    id: z.string(),
    kind,
    title: z.string(),
    status: z.enum(['queued', 'running', 'ended']),
    agent: z.string(),
    model: z.string().nullable(),
    contender: z.string().nullable(),
    verdict: verdict.nullable(),
    reason: reason.nullable(),
    message: z.string().nullable(),
    fault: z.string().nullable(),
    owner: z.string().nullable(),
    shared: z.boolean(),
    createdAt: time,
    ms: z.int().nullable(),
  })
  .describe('The run') satisfies z.ZodType<RunSummary>;

export const runPage = z
  .object({ runs: z.array(run), next, total: z.int().describe('How many match, on all pages') })
  .describe('Runs, newest first') satisfies z.ZodType<RunSearch>;

export const publicKey = z.object({ algorithm: z.literal('Ed25519'), publicKey: z.string() });

export const receipt = z
  .looseObject({
    format: z.literal(RECEIPT_FORMAT),
    id: z.string(),
    kind,
    verdict,
    reason: reason.nullable(),
    message: z.string(),
    createdAt: time,
    endedAt: time,
    usage,
    phases: z.array(z.object({ phase: z.string(), ok: z.boolean(), ms: z.number() })),
    versions: z.object({ molt: z.string(), runtime: z.string() }),
    signature: publicKey.extend({ value: z.string() }),
  })
  .describe('The signed receipt, with the fields of its kind') satisfies z.ZodType<Envelope>;

export const verification = z.object({
  ok: z.boolean(),
  receipt: z.object({ id: z.string(), kind, verdict, reason: reason.nullable() }).nullable(),
  findings: z.array(
    z.object({
      subject: z.enum(['signature', 'key', 'checks', 'witness', 'scenario', 'hidden']),
      status: z.enum(['confirmed', 'failed', 'unconfirmed']),
      message: z.string(),
    }),
  ),
}) satisfies z.ZodType<Verification>;
