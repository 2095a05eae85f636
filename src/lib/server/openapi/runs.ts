import * as z from 'zod';
import { RUN_ROUTES } from '#code/catalog.ts';
import { runFilterSchema, runRequestSchema } from '#core/run-request.ts';
import { saveRequestSchema, scenarioFilterSchema } from '#core/saved-scenario.ts';
import { scenarioSchema } from '#core/scenario.ts';
import { uploadSchema } from '#heal/import/upload.ts';
import { taskConfigSchema } from '#repo/config.ts';
import * as suite from '#suite/request.ts';
import { archiveSchema, scenarioQuerySchema } from '../schemas.ts';
import type { Operation, Operations } from './operation.ts';
import { named, receipt, runPage, runResult, runSummary, savedResult, scenarioCheck } from './replies.ts';

const scenario = z.union([z.string().describe("A saved scenario's name"), scenarioSchema]);
const waits = {
  query: z.object({
    wait: z.enum(['1', 'true']).optional().describe('Answer with the receipt, once there is one'),
  }),
  replies: { 200: receipt, 202: named },
};
const saves: Omit<Operation, 'summary'> = {
  body: saveRequestSchema.extend({ scenario: scenarioSchema }),
  replies: { 200: 'The newest version already held this', 201: 'The new version' },
};
const gives = (reply: z.ZodType): Pick<Operation, 'replies'> => ({ replies: { 200: reply } });

export const RUNS: Operations = {
  'GET /api/runs': { summary: 'List runs', query: runFilterSchema, ...gives(runPage) },
  'POST /api/runs': { summary: 'Start a heal run', body: runRequestSchema.extend({ scenario }), ...waits },
  'POST /api/tasks': { summary: 'Start a repository task', body: taskConfigSchema, ...waits },
  'GET /api/runs/[id]': { summary: "Read a run's status", ...gives(runSummary) },
  'DELETE /api/runs/[id]': { summary: 'Delete a run and its receipt', ...gives(named) },
  'POST /api/runs/[id]/again': {
    summary: 'Repeat a task, or a heal run with the same seed',
    replies: { 202: named },
  },
  'POST /api/runs/[id]/cancel': { summary: 'Cancel a run', ...gives(named) },
  'GET /api/runs/[id]/input': { summary: "Read a run's private input, hidden fixtures included" },
  'PUT /api/runs/[id]/share': { summary: 'Open the permalink to everyone', ...gives(named) },
  'DELETE /api/runs/[id]/share': { summary: 'Close the permalink', ...gives(named) },
  'GET /ws/loop': {
    summary: "Follow a run's events over a WebSocket",
    query: z.object({
      run: z.string(),
      after: z.int().min(0).optional().describe('The last `seq` that was seen'),
    }),
    replies: { 101: 'One JSON event a frame, ending with the verdict' },
  },
  'GET /receipts/[id].json': { summary: 'Read a receipt', ...gives(receipt) },
  'GET /receipts/[id].html': { summary: 'Download a receipt as one page', types: ['text/html'] },
  'POST /api/verify': { summary: "Check a receipt's signature, and repeat its checks", body: receipt },
  'GET /.well-known/molt-key.json': {
    summary: 'Read the key that signs receipts',
    ...gives(z.object({ algorithm: z.literal('Ed25519'), publicKey: z.string() })),
  },
};

export const SCENARIOS: Operations = {
  'GET /api/scenarios': { summary: 'List scenarios', query: scenarioFilterSchema },
  'POST /api/scenarios': { summary: 'Save a version of a scenario', ...saves },
  'GET /api/scenarios/[name]': {
    summary: 'Read a scenario, or with `name@N` one version',
    query: scenarioQuerySchema,
    types: ['application/json', 'application/yaml'],
  },
  'PUT /api/scenarios/[name]': { summary: 'Save a version of this scenario', ...saves },
  'POST /api/scenarios/[name]': { summary: 'The same as PUT', ...saves },
  'PATCH /api/scenarios/[name]': {
    summary: 'Archive or restore a scenario',
    body: archiveSchema,
  },
  'DELETE /api/scenarios/[name]': { summary: 'Archive a scenario' },
  'POST /api/scenarios/check': {
    summary: 'Validate a scenario, and score its fixtures',
    body: z.object({ scenario }),
    ...gives(scenarioCheck),
  },
  'POST /api/import': { summary: 'Import scenarios or fixtures from a file', body: uploadSchema },
};

export const SUITES: Operations = {
  'GET /api/suites': { summary: 'List suites', query: suite.suiteFilterSchema },
  'POST /api/suites': {
    summary: 'Start a suite, or a draft of one',
    body: suite.suiteRequestSchema,
    replies: { 202: named },
  },
  'POST /api/suites/estimate': { summary: "Estimate a suite's cost", body: suite.estimateRequestSchema },
  'GET /api/suites/[id]': {
    summary: "Read a suite's report",
    query: suite.reportQuerySchema,
    types: ['application/json', 'text/csv', 'application/xml'],
  },
  'DELETE /api/suites/[id]': { summary: 'Delete a suite', ...gives(named) },
  'GET /api/suites/[id]/progress': { summary: "Read a suite's progress" },
  'POST /api/suites/[id]/scenarios': {
    summary: 'Add scenarios to a draft',
    body: suite.moreScenariosSchema,
    ...gives(named),
  },
  'POST /api/suites/[id]/start': { summary: 'Start a draft', ...gives(named) },
  'POST /api/suites/[id]/cancel': { summary: 'Cancel a suite', ...gives(named) },
  'POST /api/suites/[id]/retry': {
    summary: 'Repeat the runs that ended as ERROR',
    query: suite.retryQuerySchema,
    ...gives(named),
  },
  'PUT /api/suites/[id]/share': {
    summary: 'Open the report to everyone',
    query: suite.shareQuerySchema,
    ...gives(named),
  },
  'DELETE /api/suites/[id]/share': { summary: 'Close the report', ...gives(named) },
  'GET /suites/[id].json': { summary: "Read a suite's report at its permalink" },
};

export const CODE: Operations = {
  ...Object.fromEntries(
    Object.values(RUN_ROUTES).map(({ path, summary, schema }) => [
      `POST ${path}`,
      { summary, body: schema, replies: { 200: runResult, 500: runResult } },
    ]),
  ),
  'GET /results/[id]': {
    summary: 'View a result, or be sent to its JSON',
    types: ['text/html'],
    replies: { 200: 'The page, for a request that accepts HTML', 307: 'To the JSON' },
  },
  'GET /results/[id].json': { summary: 'Read a saved result', ...gives(savedResult) },
  'GET /lab/catalog': { summary: 'List the capabilities and the routes of code runs' },
  'POST /seed': { summary: 'Write four demo keys' },
};
