import * as z from 'zod';
import { statementSchema } from '#code/capabilities.ts';
import { entriesSchema, keyQuerySchema, prefixQuerySchema, tableQuerySchema } from '#code/stores.ts';
import { dashboardQuerySchema } from '#core/dashboard.ts';
import { capsSchema, demoSchema } from '#core/preferences.ts';
import { onboardingSchema } from '#repo/onboarding.ts';
import { auditQuerySchema } from '../audit.ts';
import * as schemas from '../schemas.ts';
import type { Operations } from './operation.ts';

const link = z.looseObject({ url: z.url() }).describe('A link that works once');

export const SERVER: Operations = {
  'GET /health': {
    summary: 'Check that the server is up',
    replies: { 200: z.object({ ok: z.literal(true) }) },
  },
  'GET /api/openapi.json': { summary: 'Read this document' },
  'GET /api/status': { summary: 'Read the default agent, and notices about the settings' },
  'GET /api/models': { summary: 'List the models that runs can use' },
};

export const ACCOUNT: Operations = {
  'GET /api/account': { summary: 'Read your account' },
  'PATCH /api/account': {
    summary: 'Change your name or password, from a browser',
    body: schemas.accountChangeSchema,
  },
  'GET /api/account/tokens': { summary: 'List your API tokens' },
  'POST /api/account/tokens': {
    summary: 'Make an API token, from a browser',
    body: schemas.newTokenSchema,
    replies: { 201: 'The token, shown only now' },
  },
  'DELETE /api/account/tokens/[id]': { summary: 'Revoke an API token' },
  'POST /sign-out': { summary: "End a browser's session", replies: { 303: 'To the sign-in page' } },
};

export const ADMIN: Operations = {
  'POST /api/sign-in-links': {
    summary: 'Make a sign-in link',
    body: schemas.signInLinkSchema,
    replies: { 201: link },
  },
  'GET /api/admin/members': { summary: 'List members and invitations' },
  'PATCH /api/admin/members/[id]': { summary: "Change a member's role", body: schemas.roleChangeSchema },
  'DELETE /api/admin/members/[id]': { summary: 'Remove a member' },
  'POST /api/admin/invitations': {
    summary: 'Invite someone',
    body: schemas.invitationSchema,
    replies: { 201: link },
  },
  'DELETE /api/admin/invitations/[id]': { summary: 'Withdraw an invitation' },
  'GET /api/admin/settings': { summary: 'List the settings that an admin can change' },
  'PATCH /api/admin/settings': {
    summary: 'Store settings. Null removes one',
    body: schemas.settingChangesSchema,
  },
  'POST /api/admin/connection-tests': {
    summary: 'Test a provider',
    body: schemas.connectionTestSchema,
  },
  'GET /api/admin/prices': { summary: "List models' prices" },
  'PUT /api/admin/prices': {
    summary: "Set a model's price. Null goes back to the catalogue's",
    body: schemas.priceChangeSchema,
  },
  'GET /api/admin/caps': { summary: 'Read the spending caps, and what has been spent' },
  'PUT /api/admin/caps': { summary: 'Set the spending caps', body: capsSchema },
  'GET /api/admin/demo': { summary: "Read the public demo's settings" },
  'PUT /api/admin/demo': { summary: 'Open, change or close the public demo', body: demoSchema },
  'GET /api/admin/repositories': { summary: 'Read the settings of repository tasks' },
  'PATCH /api/admin/repositories': {
    summary: 'Change the settings of repository tasks',
    body: onboardingSchema,
  },
  'GET /api/admin/dashboard': {
    summary: 'Read verdicts and spending over time',
    query: dashboardQuerySchema,
  },
  'GET /api/admin/queue': { summary: 'List the runs that are under way or waiting' },
  'GET /api/admin/audit': { summary: 'Read the audit log', query: auditQuerySchema },
  'GET /api/admin/export': {
    summary: 'Download runs, spending or the audit log',
    query: schemas.exportQuerySchema,
    types: ['text/csv', 'application/json'],
  },
};

export const STORES: Operations = {
  'GET /api/admin/stores': { summary: "List the guests' keys, objects and tables", query: prefixQuerySchema },
  'GET /api/admin/stores/kv': { summary: 'Read a key', query: keyQuerySchema },
  'PUT /api/admin/stores/kv': { summary: 'Store keys', body: entriesSchema },
  'DELETE /api/admin/stores/kv': { summary: 'Delete a key', query: keyQuerySchema },
  'PUT /api/admin/stores/r2': { summary: 'Store an object', query: keyQuerySchema, body: 'text/plain' },
  'DELETE /api/admin/stores/r2': { summary: 'Delete an object', query: keyQuerySchema },
  'PUT /api/admin/stores/tables': {
    summary: 'Make a table of a CSV file',
    query: tableQuerySchema,
    body: 'text/csv',
  },
  'POST /api/admin/stores/sql': { summary: "Run SQL on the guests' database", body: statementSchema },
};
