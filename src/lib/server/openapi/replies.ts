import * as z from 'zod';
import { RUN_KINDS } from '#core/api/runs.ts';
import { problemSchema } from '#core/problem.ts';
import { envelopeSchema } from '#core/receipt/envelope.ts';

// Small replies that routes write in place. Any other shape is declared beside the code that makes it.

export const ok = z.object({ ok: z.literal(true) });
export const named = z.object({ id: z.string() }).describe('Its id');
export const link = z.object({ url: z.url() }).describe('A link that works once');
export const shared = named
  .extend({ shared: z.boolean(), url: z.url() })
  .describe('Its permalink, and whether that is open');
export const rows = z.array(z.looseObject({})).describe('One object a row, by the names of its columns');
export const refusal = z.object({ error: z.string(), problems: z.array(problemSchema).optional() });

export const receipt = envelopeSchema
  .extend({ kind: z.enum(RUN_KINDS) })
  .loose()
  .describe('The signed receipt, with the fields of its kind');
