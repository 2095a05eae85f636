import * as z from 'zod';
import { agentInfoSchema } from '#core/agent/agent.ts';
import { usageSchema } from '#core/agent/usage.ts';
import { REASONS, VERDICTS, type Reason } from '#core/receipt/verdict.ts';

// The fields that callers rely on. A reply may have more. `satisfies` ties a schema to the type that its route sends.

export const verdict = z.enum(VERDICTS);
export const reason = z.enum(Object.keys(REASONS) as Reason[]);
export const time = z.iso.datetime();
export const epochMs = z.int().describe('Milliseconds since 1970');
export const usd = z.number().nullable().describe('US dollars. Null when the price is unknown');
export const next = z.string().nullable().describe("The following page's `cursor`");

export const usage = usageSchema;

export const agent = agentInfoSchema;

export const named = z.object({ id: z.string() }).describe('Its id');
export const ok = z.object({ ok: z.literal(true) });
export const shared = named
  .extend({ shared: z.boolean(), url: z.url() })
  .describe('Its permalink, and whether that is open');

export const problems = z.array(
  z.object({ field: z.string(), message: z.string(), line: z.int().optional() }),
);
export const refusal = z.object({ error: z.string(), problems: problems.optional() });
