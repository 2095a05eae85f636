import * as z from 'zod';
import { memberSchema } from '#auth/members.ts';
import { createdTokenSchema } from '#auth/tokens.ts';
import { statementSchema } from '#code/capabilities.ts';
import { tableSchema } from '#code/csv-table.ts';
import {
  entriesSchema,
  keyQuerySchema,
  prefixQuerySchema,
  storeContentsSchema,
  storedObjectSchema,
  tableQuerySchema,
} from '#code/stores.ts';
import { agentInfoSchema } from '#core/agent/agent.ts';
import { contenderSchema } from '#core/agent/contender.ts';
import { connectionResultSchema } from '#core/api/connection-test.ts';
import { namedContenderSchema, offeredContenderSchema } from '#core/api/contenders.ts';
import { dashboardQuerySchema, dashboardSchema } from '#core/api/dashboard.ts';
import { capsSchema, demoSchema } from '#core/api/preferences.ts';
import { serverStatusSchema } from '#core/api/status.ts';
import { auditPageSchema } from '#db/audit.ts';
import { onboardingChangeSchema, onboardingSchema } from '#tasks/onboarding.ts';
import { accountSchema } from '../account.ts';
import { auditQuerySchema } from '../audit.ts';
import { capsInUseSchema, queueStateSchema } from '../limits.ts';
import { peopleSchema } from '../people.ts';
import { pricedModelSchema } from '../prices.ts';
import * as schemas from '../schemas.ts';
import { editableNameSchema, settingStateSchema } from '../settings.ts';
import type { ApiOperations } from './operation.ts';
import * as reply from './replies.ts';

const settings = z.record(editableNameSchema, settingStateSchema);

export const SERVER: ApiOperations = {
  'GET /health': {
    summary: 'Check that the server is up',
    replies: { 200: reply.ok },
  },
  'GET /api/openapi.json': {
    summary: 'Read this document',
    replies: { 200: z.looseObject({ openapi: z.string() }) },
  },
  'GET /api/status': {
    summary: 'Read the default agent, and notices about the settings',
    replies: { 200: serverStatusSchema },
  },
  'GET /api/models': {
    summary: 'List the models that runs can use',
    replies: { 200: z.object({ default: agentInfoSchema.nullable(), models: z.array(z.string()) }) },
  },
  'GET /api/contenders': {
    summary: 'List the saved contenders, without their commands',
    replies: { 200: z.object({ contenders: z.array(offeredContenderSchema) }) },
  },
};

export const ACCOUNT: ApiOperations = {
  'GET /api/account': { summary: 'Read your account', replies: { 200: accountSchema } },
  'PATCH /api/account': {
    summary: 'Change your name or password, from a browser',
    body: schemas.accountChangeSchema,
    replies: { 200: accountSchema },
  },
  'GET /api/account/tokens': {
    summary: 'List your API tokens',
    replies: { 200: peopleSchema.pick({ tokens: true }) },
  },
  'POST /api/account/tokens': {
    summary: 'Make an API token, from a browser',
    body: schemas.newTokenSchema,
    replies: { 201: createdTokenSchema },
  },
  'DELETE /api/account/tokens/[id]': { summary: 'Revoke an API token', replies: { 200: reply.named } },
  'POST /sign-out': { summary: "End a browser's session", replies: { 303: 'To the sign-in page' } },
};

export const ADMIN: ApiOperations = {
  'POST /api/sign-in-links': {
    summary: 'Make a sign-in link',
    body: schemas.signInLinkSchema,
    replies: { 201: reply.link },
  },
  'GET /api/admin/members': { summary: 'List members and invitations', replies: { 200: peopleSchema } },
  'PATCH /api/admin/members/[id]': {
    summary: "Change a member's role",
    body: schemas.roleChangeSchema,
    replies: { 200: memberSchema },
  },
  'DELETE /api/admin/members/[id]': { summary: 'Remove a member', replies: { 200: reply.named } },
  'POST /api/admin/invitations': {
    summary: 'Invite someone',
    body: schemas.newInvitationSchema,
    replies: {
      201: reply.link.extend(reply.named.shape).describe("The invitation's link, which works once"),
    },
  },
  'DELETE /api/admin/invitations/[id]': { summary: 'Withdraw an invitation', replies: { 200: reply.named } },
  'GET /api/admin/settings': {
    summary: 'List the settings that an admin can change',
    replies: { 200: settings },
  },
  'PATCH /api/admin/settings': {
    summary: 'Store settings. Null removes one',
    body: schemas.settingChangesSchema,
    replies: { 200: settings },
  },
  'POST /api/admin/connection-tests': {
    summary: 'Test a provider',
    body: schemas.connectionTestSchema,
    replies: { 200: connectionResultSchema },
  },
  'GET /api/admin/contenders': {
    summary: 'List the saved contenders, whole',
    replies: { 200: z.object({ contenders: z.array(namedContenderSchema) }) },
  },
  'PUT /api/admin/contenders/[name]': {
    summary: 'Save a contender under this name',
    body: contenderSchema,
    replies: { 200: namedContenderSchema },
  },
  'DELETE /api/admin/contenders/[name]': { summary: 'Delete a saved contender', replies: { 200: reply.ok } },
  'GET /api/admin/prices': {
    summary: "List models' prices",
    replies: { 200: z.object({ prices: z.array(pricedModelSchema) }) },
  },
  'PUT /api/admin/prices': {
    summary: "Set a model's price. Null goes back to the catalogue's",
    body: schemas.priceChangeSchema,
    replies: { 200: pricedModelSchema.pick({ model: true, price: true }) },
  },
  'GET /api/admin/caps': {
    summary: 'Read the spending caps, and what has been spent',
    replies: { 200: capsInUseSchema },
  },
  'PUT /api/admin/caps': {
    summary: 'Set the spending caps',
    body: capsSchema,
    replies: { 200: capsInUseSchema },
  },
  'GET /api/admin/demo': { summary: "Read the public demo's settings", replies: { 200: demoSchema } },
  'PUT /api/admin/demo': {
    summary: 'Open, change or close the public demo',
    body: demoSchema,
    replies: { 200: demoSchema },
  },
  'GET /api/admin/repositories': {
    summary: 'Read the settings of repository tasks',
    replies: { 200: onboardingSchema },
  },
  'PATCH /api/admin/repositories': {
    summary: 'Change the settings of repository tasks',
    body: onboardingChangeSchema,
    replies: { 200: onboardingSchema },
  },
  'GET /api/admin/dashboard': {
    summary: 'Read verdicts and spending over time',
    query: dashboardQuerySchema,
    replies: { 200: dashboardSchema },
  },
  'GET /api/admin/queue': {
    summary: 'List the runs that are under way or waiting',
    replies: { 200: queueStateSchema },
  },
  'GET /api/admin/audit': {
    summary: 'Read the audit log',
    query: auditQuerySchema,
    replies: { 200: auditPageSchema },
  },
  'GET /api/admin/export': {
    summary: 'Download runs, spending or the audit log',
    query: schemas.exportQuerySchema,
    types: ['text/csv'],
    replies: { 200: reply.rows },
  },
};

export const STORES: ApiOperations = {
  'GET /api/admin/stores': {
    summary: "List the guests' keys, objects and tables",
    query: prefixQuerySchema,
    replies: { 200: storeContentsSchema },
  },
  'GET /api/admin/stores/kv': {
    summary: 'Read a key',
    query: keyQuerySchema,
    replies: { 200: z.object({ value: z.string() }) },
  },
  'PUT /api/admin/stores/kv': {
    summary: 'Store keys',
    body: entriesSchema,
    replies: { 200: z.object({ stored: z.int() }) },
  },
  'DELETE /api/admin/stores/kv': {
    summary: 'Delete a key',
    query: keyQuerySchema,
    replies: { 200: reply.ok },
  },
  'PUT /api/admin/stores/r2': {
    summary: 'Store an object',
    query: keyQuerySchema,
    body: 'text/plain',
    replies: { 200: storedObjectSchema },
  },
  'DELETE /api/admin/stores/r2': {
    summary: 'Delete an object',
    query: keyQuerySchema,
    replies: { 200: reply.ok },
  },
  'DELETE /api/admin/stores/labdo': {
    summary: 'Delete all that code runs have kept under a `labDo` name',
    query: keyQuerySchema,
    replies: { 200: reply.ok },
  },
  'PUT /api/admin/stores/tables': {
    summary: 'Make a table of a CSV file',
    query: tableQuerySchema,
    body: 'text/csv',
    replies: { 200: tableSchema.extend({ name: z.string() }) },
  },
  'POST /api/admin/stores/sql': {
    summary: "Run SQL on the guests' database",
    body: statementSchema,
    replies: { 200: z.object({ rows: reply.rows }) },
  },
};
