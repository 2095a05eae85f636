import * as z from 'zod';
import { accessTo } from '#auth/routes.ts';
import { runSummarySchema } from '#core/api/runs.ts';
import { runResultSchema, savedResultSchema } from '#core/code/result.ts';
import { mapFields } from '#core/value/value.ts';
import { reportSchema } from '#suite/types.ts';
import { description, version } from '../../../../package.json';
import { accountSchema } from '../account.ts';
import { ACCOUNT, ADMIN, SERVER, STORES } from './admin.ts';
import type { ApiOperation } from './operation.ts';
import * as reply from './replies.ts';
import { CODE, RUNS, SCENARIOS, SUITES } from './runs.ts';

const GROUPS = {
  Server: SERVER,
  Runs: RUNS,
  Scenarios: SCENARIOS,
  Suites: SUITES,
  Code: CODE,
  Account: ACCOUNT,
  Admin: ADMIN,
  Stores: STORES,
};

/** The schemas that the document names, so that generated clients get one type for each. */
const NAMED = {
  Refusal: reply.refusal,
  Receipt: reply.receipt,
  RunResult: runResultSchema,
  SavedResult: savedResultSchema,
  Run: runSummarySchema,
  SuiteReport: reportSchema,
  Account: accountSchema,
};

/** The Worker's entry answers these itself, so the table of routes does not know them. */
const ENTRY_ACCESS: Record<string, ReturnType<typeof accessTo>> = {
  '/health': 'public',
  '/ws/loop': 'member',
};
const ACCESS_NOTES = {
  public: 'Needs no token for what is shared.',
  member: 'For members and admins.',
  admin: 'For admins.',
};

function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

function json(schema: z.ZodType): object {
  const name = Object.entries(NAMED).find(([, known]) => known === schema)?.[0];
  return {
    'application/json': { schema: name ? { $ref: `#/components/schemas/${name}` } : jsonSchema(schema) },
  };
}

function parametersOf(route: string, query?: z.ZodObject): object[] {
  const { properties = {}, required = [] } = query ? jsonSchema(query) : {};
  return [
    ...[...route.matchAll(/\[(\w+)\]/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

function responsesOf({ replies, types = [] }: ApiOperation): object {
  const described = Object.entries(replies).map(([status, given]) => {
    const others = status === '200' ? Object.fromEntries(types.map((type) => [type, {}])) : undefined;
    return typeof given === 'string'
      ? [status, { description: given, content: others }]
      : [status, { description: given.description ?? 'Success', content: { ...json(given), ...others } }];
  });
  return {
    ...Object.fromEntries(described),
    '4XX': { description: 'Refused, with the cause', content: json(reply.refusal) },
  };
}

function describe(tag: string, method: string, route: string, operation: ApiOperation): object {
  const { summary, query, body } = operation;
  const access = ENTRY_ACCESS[route] ?? accessTo(route);
  const words = route
    .replace(/^\/api\//, '/')
    .replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
  return {
    operationId: method + words,
    tags: [tag],
    summary,
    description: ACCESS_NOTES[access],
    security: access === 'public' ? [{}, { token: [] }] : undefined,
    parameters: parametersOf(route, query),
    requestBody: body && {
      required: true,
      content: typeof body === 'string' ? { [body]: { schema: { type: 'string' } } } : json(body),
    },
    responses: responsesOf(operation),
  };
}

export function openApiDocument(url: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, operations] of Object.entries(GROUPS)) {
    for (const [key, operation] of Object.entries(operations)) {
      const [method, route] = key.replace(/^\w+/, (verb) => verb.toLowerCase()).split(' ') as [
        string,
        string,
      ];
      (paths[route.replace(/\[(\w+)\]/g, '{$1}')] ??= {})[method] = describe(tag, method, route, operation);
    }
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Molt', version, description },
    servers: [{ url }],
    security: [{ token: [] }],
    tags: Object.keys(GROUPS).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: mapFields(NAMED, jsonSchema),
    },
  };
}
