import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { request, type Connection } from '#client/http.ts';
import { createClient, type Client, type Receipt, type Refused } from '#client/index.ts';
import { CAPABILITIES, CAPABILITY_IDS, CHECK_HINT } from '#core/code/capabilities.ts';
import { CODE_RUN_TYPES } from '#core/receipt/code-record.ts';
import { chainRunSchema, codeOptionsSchema, generateRunSchema, guestSchema } from '#core/code/request.ts';
import { savedResultOf } from '#core/code/result.ts';
import { Refusal } from '#core/errors.ts';
import { runOptionsSchema, runRequestSchema } from '#core/api/runs.ts';
import { isFields } from '#core/value/value.ts';
import { version } from '../../package.json';

const findSchema = z.object({
  resultId: z
    .string()
    .optional()
    .describe('A run: gives its saved result, or its status if it has not ended'),
  path: z
    .string()
    .optional()
    .describe('A dotted path into the catalog, such as `capabilities.0` or `scenarios`'),
});

const { prompt, mode: output, maxTokens } = generateRunSchema.shape;

/** One flat object, since many clients show no fields at all for a union. */
const executeSchema = z.object({
  mode: z
    .enum([...CODE_RUN_TYPES, 'seed', 'heal'])
    .describe(
      'sandbox, kv and spawn need `body`; chain needs `steps`; generate needs `prompt`; heal needs `scenario`',
    ),
  ...guestSchema.shape,
  steps: chainRunSchema.shape.steps.optional(),
  prompt: prompt.optional(),
  output,
  maxTokens,
  ...runOptionsSchema.shape,
  ...codeOptionsSchema.shape,
  scenario: runRequestSchema.shape.scenario
    .optional()
    .describe(
      "A saved scenario's name, or one as { name, prompt, reference?, fault?, fixtures: [{ args, expect }] }",
    ),
  wait: z.boolean().default(true).describe('With false, heal gives the id at once, for `find`'),
});

const EXECUTE_DESCRIPTION = [
  'Runs JavaScript or TypeScript in fresh isolates with no network, and saves the result under `resultId`.',
  'A failure comes back with `ok: false` and `failedStep`: fix the code and run it again.',
  'Mode `heal` has an agent repair a broken function before a referee, and gives the verdict. `seed` writes demo keys.',
  CHECK_HINT,
  ...CAPABILITY_IDS.map((id) => `${id}: ${CAPABILITIES[id].llmHint}`),
].join('\n');

function reply(value: unknown, isError = false): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value, null, 2) }], ...(isError && { isError }) };
}

/** A transcript would fill the caller's context. */
function brief(receipt: Receipt): object {
  if (receipt.kind === 'code') return savedResultOf(receipt);
  return { resultId: receipt.id, ...receipt, transcript: undefined, signature: undefined };
}

async function find(
  connection: Connection,
  client: Client,
  { resultId, path }: z.output<typeof findSchema>,
): Promise<unknown> {
  if (resultId) {
    const run = await client.getRun(resultId);
    return run.status === 'ended' ? brief(await client.getReceipt(resultId)) : run;
  }
  const [catalog, scenarios] = await Promise.all([
    client.getCatalog(),
    request<object>(connection, 'GET', '/api/scenarios'),
  ]);
  let found: unknown = { ...catalog, ...scenarios };
  for (const key of path?.split('.').filter(Boolean) ?? []) {
    const within = (isFields(found) || Array.isArray(found) ? found : {}) as Record<string, unknown>;
    if (!Object.hasOwn(within, key))
      throw new Refusal(
        `The catalog has no "${key}" there. It has: ${Object.keys(within).join(', ') || 'nothing'}.`,
      );
    found = within[key];
  }
  return found;
}

async function execute(client: Client, { mode, ...fields }: z.output<typeof executeSchema>): Promise<object> {
  const { steps = [], prompt = '', output, scenario, wait } = fields;
  switch (mode) {
    case 'sandbox':
      return client.runSandbox(fields);
    case 'kv':
      return client.runKv(fields);
    case 'spawn':
      return client.runSpawn(fields);
    case 'chain':
      return client.runChain(steps, fields);
    case 'generate':
      return client.runGenerate({ ...fields, prompt, mode: output });
    case 'seed':
      return client.seed();
    case 'heal': {
      if (!scenario) throw new Refusal('Mode heal needs `scenario`.');
      const run = { ...z.object(runOptionsSchema.shape).parse(fields), scenario };
      return wait ? brief(await client.heal(run)) : { resultId: await client.startHeal(run) };
    }
  }
}

/** A run that fails is an answer. Only a call that ran nothing is an error. */
export function createMcpServer(connection: Connection): McpServer {
  const client = createClient(connection);
  const server = new McpServer({ name: 'molt', version });
  server.registerTool(
    'find',
    {
      description: "Gives a run's saved result, or the catalog of capabilities, routes and saved scenarios.",
      inputSchema: findSchema,
      annotations: { readOnlyHint: true },
    },
    async (input) => reply(await find(connection, client, input)),
  );
  server.registerTool(
    'execute',
    { description: EXECUTE_DESCRIPTION, inputSchema: executeSchema },
    async (input) => {
      const result = (await execute(client, input)) as Partial<Refused>;
      return reply(result, result.error !== undefined && result.resultId === undefined);
    },
  );
  return server;
}
