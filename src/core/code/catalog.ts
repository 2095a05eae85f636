import * as z from 'zod';
import { CODE_RUN_TYPES } from '../receipt/code-record.ts';
import { CAPABILITY_IDS } from './capabilities.ts';

const text = z.string();

export const catalogSchema = z.object({
  version: text,
  capabilities: z.array(
    z.object({ id: z.enum(CAPABILITY_IDS), binding: text, summary: text, llmHint: text }),
  ),
  templates: z.array(z.object({ id: text, summary: text })),
  execute: z.record(
    z.enum(CODE_RUN_TYPES),
    z.object({ method: text, path: text, summary: text, body: z.record(text, text) }),
  ),
  result: z.object({ get: text, getJson: text, note: text }),
  seed: z.object({ method: text, path: text, note: text }),
});
export type Catalog = z.infer<typeof catalogSchema>;
