import * as z from 'zod';
import { RUN_ROUTES } from '#code/catalog.ts';
import {
  runExportSchema,
  runFilterSchema,
  runRequestSchema,
  runSearchSchema,
  runSummarySchema,
} from '#core/api/runs.ts';
import { catalogSchema } from '#core/code/catalog.ts';
import { runResultSchema, savedResultSchema } from '#core/code/result.ts';
import { signatureSchema } from '#core/receipt/envelope.ts';
import { scenarioCheckSchema } from '#core/scenario/check.ts';
import {
  savedSchema,
  saveRequestSchema,
  scenarioFilterSchema,
  scenarioHeadSchema,
  scenarioHistorySchema,
  scenarioPageSchema,
} from '#core/scenario/saved.ts';
import { scenarioSchema } from '#core/scenario/scenario.ts';
import { diffLineSchema } from '#core/text/diff.ts';
import { uploadResultSchema, uploadSchema } from '#import/upload.ts';
import { verificationSchema } from '#subjects/function/proof/finding.ts';
import * as suite from '#suite/request.ts';
import { estimateSchema, progressSchema, reportSchema, suitePageSchema } from '#suite/types.ts';
import { taskConfigSchema } from '#tasks/config.ts';
import { archiveSchema, scenarioQuerySchema } from '../schemas.ts';
import type { ApiOperation, ApiOperations } from './operation.ts';
import * as reply from './replies.ts';

const scenario = z.union([z.string().describe("A saved scenario's name"), scenarioSchema]);
const archived = scenarioHeadSchema.omit({ version: true });
const sharedSuite = reply.shared.extend({ receipts: z.boolean() });
/** A server trusts only its own key, so the words are those of its own receipts. */
const verification = verificationSchema.extend({
  receipt: reply.receipt.pick({ id: true, kind: true, verdict: true, reason: true }).nullable(),
});
const waits = {
  query: z.object({
    wait: z.enum(['1', 'true']).optional().describe('Answer with the receipt, once there is one'),
  }),
  replies: { 200: reply.receipt, 202: reply.named },
};
const saves: Omit<ApiOperation, 'summary'> = {
  body: saveRequestSchema.extend({ scenario: scenarioSchema }),
  replies: {
    200: savedSchema.describe('The newest version already held this'),
    201: savedSchema.describe('The new version'),
  },
};

export const RUNS: ApiOperations = {
  'GET /api/runs': { summary: 'List runs', query: runFilterSchema, replies: { 200: runSearchSchema } },
  'GET /api/runs/export': {
    summary: 'Download every run that the filters match',
    query: runExportSchema,
    types: ['text/csv'],
    replies: { 200: z.array(z.looseObject({ id: z.string() })) },
  },
  'POST /api/runs': { summary: 'Start a heal run', body: runRequestSchema.extend({ scenario }), ...waits },
  'POST /api/tasks': { summary: 'Start a repository task', body: taskConfigSchema, ...waits },
  'GET /api/runs/[id]': {
    summary: "Read a run's status",
    query: z.object({
      wait: z.enum(['1', 'true']).optional().describe('Answer when the run ends, or after 20 s'),
    }),
    replies: { 200: runSummarySchema },
  },
  'DELETE /api/runs/[id]': { summary: 'Delete a run and its receipt', replies: { 200: reply.named } },
  'POST /api/runs/[id]/again': {
    summary: 'Repeat a task, or a heal run with the same seed',
    replies: { 202: reply.named },
  },
  'POST /api/runs/[id]/cancel': { summary: 'Cancel a run', replies: { 200: reply.named } },
  'GET /api/runs/[id]/input': {
    summary: "Read a run's private input, hidden fixtures included",
    replies: { 200: z.union([scenarioSchema, taskConfigSchema]) },
  },
  'PUT /api/runs/[id]/share': { summary: 'Open the permalink to everyone', replies: { 200: reply.shared } },
  'DELETE /api/runs/[id]/share': { summary: 'Close the permalink', replies: { 200: reply.shared } },
  'GET /ws/loop': {
    summary: "Follow a run's events over a WebSocket",
    query: z.object({
      run: z.string(),
      after: z.int().min(0).optional().describe('The last `seq` that was seen'),
    }),
    replies: { 101: 'One JSON event a frame, ending with the verdict' },
  },
  'GET /receipts/[id].json': { summary: 'Read a receipt', replies: { 200: reply.receipt } },
  'GET /receipts/[id].html': {
    summary: 'Download a receipt as one page',
    types: ['text/html'],
    replies: { 200: 'The page' },
  },
  'POST /api/verify': {
    summary: "Check a receipt's signature, and repeat its checks",
    body: reply.receipt,
    replies: { 200: verification },
  },
  'GET /.well-known/molt-key.json': {
    summary: 'Read the key that signs receipts',
    replies: { 200: signatureSchema.omit({ value: true }) },
  },
};

export const SCENARIOS: ApiOperations = {
  'GET /api/scenarios': {
    summary: 'List scenarios',
    query: scenarioFilterSchema,
    replies: { 200: scenarioPageSchema },
  },
  'POST /api/scenarios': { summary: 'Save a version of a scenario', ...saves },
  'GET /api/scenarios/[name]': {
    summary: 'Read a scenario, or with `name@N` one version',
    query: scenarioQuerySchema,
    types: ['application/yaml'],
    replies: { 200: scenarioHistorySchema.extend({ diff: z.array(diffLineSchema).optional() }) },
  },
  'PUT /api/scenarios/[name]': { summary: 'Save a version of this scenario', ...saves },
  'POST /api/scenarios/[name]': { summary: 'The same as PUT', ...saves },
  'PATCH /api/scenarios/[name]': {
    summary: 'Archive or restore a scenario',
    body: archiveSchema,
    replies: { 200: archived },
  },
  'DELETE /api/scenarios/[name]': { summary: 'Archive a scenario', replies: { 200: archived } },
  'POST /api/scenarios/check': {
    summary: 'Validate a scenario, and score its fixtures',
    body: z.object({ scenario }),
    replies: { 200: scenarioCheckSchema },
  },
  'POST /api/import': {
    summary: 'Import scenarios or fixtures from a file',
    body: uploadSchema,
    replies: { 200: uploadResultSchema },
  },
};

export const SUITES: ApiOperations = {
  'GET /api/suites': {
    summary: 'List suites',
    query: suite.suiteFilterSchema,
    replies: { 200: suitePageSchema },
  },
  'POST /api/suites': {
    summary: 'Start a suite, or a draft of one',
    body: suite.suiteRequestSchema,
    replies: { 202: reply.named },
  },
  'POST /api/suites/estimate': {
    summary: "Estimate a suite's cost",
    body: suite.estimateRequestSchema,
    replies: { 200: estimateSchema },
  },
  'GET /api/suites/[id]': {
    summary: "Read a suite's report",
    query: suite.reportQuerySchema,
    types: ['text/csv', 'application/xml'],
    replies: { 200: reportSchema },
  },
  'DELETE /api/suites/[id]': { summary: 'Delete a suite', replies: { 200: reply.named } },
  'GET /api/suites/[id]/progress': { summary: "Read a suite's progress", replies: { 200: progressSchema } },
  'POST /api/suites/[id]/scenarios': {
    summary: 'Add scenarios to a draft',
    body: suite.moreScenariosSchema,
    replies: { 200: reply.named },
  },
  'POST /api/suites/[id]/start': { summary: 'Start a draft', replies: { 200: reply.named } },
  'POST /api/suites/[id]/cancel': { summary: 'Cancel a suite', replies: { 200: reply.named } },
  'POST /api/suites/[id]/retry': {
    summary: 'Repeat the runs that ended as ERROR',
    query: suite.retryQuerySchema,
    replies: { 200: reply.named },
  },
  'PUT /api/suites/[id]/share': {
    summary: 'Open the report to everyone',
    query: suite.shareQuerySchema,
    replies: { 200: sharedSuite },
  },
  'DELETE /api/suites/[id]/share': { summary: 'Close the report', replies: { 200: sharedSuite } },
  'GET /suites/[id].json': {
    summary: "Read a suite's report at its permalink",
    replies: { 200: reportSchema },
  },
};

export const CODE: ApiOperations = {
  ...Object.fromEntries(
    Object.values(RUN_ROUTES).map(({ path, summary, schema }) => [
      `POST ${path}`,
      { summary, body: schema, replies: { 200: runResultSchema, 500: runResultSchema } },
    ]),
  ),
  'GET /results/[id]': {
    summary: 'View a result, or be sent to its JSON',
    types: ['text/html'],
    replies: { 200: 'The page, for a request that accepts HTML', 307: 'To the JSON' },
  },
  'GET /results/[id].json': { summary: 'Read a saved result', replies: { 200: savedResultSchema } },
  'GET /lab/catalog': {
    summary: 'List the capabilities and the routes of code runs',
    replies: { 200: catalogSchema },
  },
  'POST /seed': { summary: 'Write four demo keys', replies: { 200: reply.ok.extend({ seeded: z.int() }) } },
};
