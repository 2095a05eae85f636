import * as z from 'zod';
import { CAPABILITIES, CAPABILITY_IDS, CHECK_HINT } from '#core/code/capabilities.ts';
import { TEMPLATE, type CodeRunType } from '#core/receipt/code-record.ts';
import { chainRunSchema, generateRunSchema, singleRunSchema } from '#core/code/request.ts';
import type { Catalog } from '#core/code/catalog.ts';
import { mapFields } from '#core/value/value.ts';
import { version } from '../../package.json';

export const RUN_ROUTES: Record<CodeRunType, { path: string; summary: string; schema: z.ZodObject }> = {
  sandbox: { path: '/run', summary: 'Run one function body', schema: singleRunSchema },
  kv: { path: '/run/kv', summary: 'Run one function body, with kvRead', schema: singleRunSchema },
  chain: { path: '/run/chain', summary: 'Run steps, each on the output of the last', schema: chainRunSchema },
  spawn: {
    path: '/run/spawn',
    summary: 'Run a function body that was granted spawn',
    schema: singleRunSchema,
  },
  generate: {
    path: '/run/generate',
    summary: 'Have the model write a body, and run it',
    schema: generateRunSchema,
  },
};

export function catalog(): Catalog {
  const describe = (schema: z.ZodObject): Record<string, string> =>
    mapFields(schema.shape, (field) => z.globalRegistry.get(field)?.description ?? '');
  return {
    version,
    capabilities: CAPABILITY_IDS.map((id) => {
      const { binding, summary, llmHint } = CAPABILITIES[id];
      return { id, binding, summary, llmHint };
    }),
    templates: [
      { id: TEMPLATE, summary: `The body of an async function, in JavaScript or TypeScript. ${CHECK_HINT}` },
    ],
    execute: mapFields(RUN_ROUTES, ({ path, summary, schema }) => ({
      method: 'POST',
      path,
      summary,
      body: describe(schema),
    })) as Catalog['execute'],
    result: {
      get: '/results/:id',
      getJson: '/results/:id.json',
      note: 'Every run is saved, and is private until it is shared. A failed one keeps its finished `steps`, and has `failedStep`.',
    },
    seed: { method: 'POST', path: '/seed', note: 'Writes four demo keys for kvRead.' },
  };
}
