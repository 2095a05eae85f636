import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// Makes openapi.json from generated/api.github.com.json in the npm package @octokit/openapi:
//   node tests/tasks/github/extract.ts PATH/api.github.com.json

const OPERATIONS = [
  'actions/download-job-logs-for-workflow-run',
  'actions/list-jobs-for-workflow-run',
  'actions/list-workflow-runs-for-repo',
  'checks/list-for-ref',
  'git/delete-ref',
  'issues/add-labels',
  'pulls/create',
  'pulls/get',
  'pulls/list',
  'pulls/request-reviewers',
  'pulls/update',
  'repos/create-fork',
  'repos/get',
  'repos/get-branch',
  'repos/get-branch-rules',
  'repos/get-repo-ruleset',
  'repos/list-commit-statuses-for-ref',
  'repos/merge-upstream',
  'users/get-authenticated',
];
const PROSE = ['description', 'title', 'example', 'examples', 'format', 'discriminator', 'default'];

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a walk over any JSON
type Json = any;
const api: Json = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));
const schemas: Json = {};
const resolved = (node: Json) =>
  node.$ref ? api.components[node.$ref.split('/')[2]][node.$ref.split('/')[3]] : node;

function bare(node: Json, isNames = false): Json {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map((item) => bare(item));
  if (node.$ref) {
    const name = node.$ref.split('/').at(-1);
    if (!(name in schemas)) {
      // Marked first, as a schema may refer to itself.
      schemas[name] = null;
      schemas[name] = bare(resolved(node));
    }
    return { $ref: `github#/schemas/${name}` };
  }
  // In JSON Schema, `nullable` needs a `type`, and does not widen an `enum`.
  if (!isNames && node.nullable && node.enum) node = { ...node, enum: [...new Set([...node.enum, null])] };
  const dropped = (key: string) =>
    PROSE.includes(key) || key.startsWith('x-') || (key === 'nullable' && !node.type);
  const kept = Object.entries(node).filter(([key]) => isNames || !dropped(key));
  return Object.fromEntries(kept.map(([key, value]) => [key, bare(value, !isNames && key === 'properties')]));
}

const body = (part: Json) => bare(part && resolved(part).content?.['application/json']?.schema) ?? null;
const operations = Object.entries<Json>(api.paths).flatMap(([path, methods]) =>
  Object.entries<Json>(methods)
    .filter(([, { operationId }]) => OPERATIONS.includes(operationId))
    .map(([method, { operationId, parameters = [], requestBody, responses }]) => ({
      id: operationId,
      method: method.toUpperCase(),
      path,
      query: parameters
        .map(resolved)
        .flatMap((parameter: Json) => (parameter.in === 'query' ? parameter.name : [])),
      request: body(requestBody),
      responses: Object.fromEntries(
        Object.entries(responses).map(([status, response]) => [status, body(response)]),
      ),
    })),
);
const source = `An extract of GitHub's REST API description ${api.info.version}, © GitHub, under the MIT licence`;
writeFileSync(
  join(import.meta.dirname, 'openapi.json'),
  `${JSON.stringify({ source, operations, schemas })}\n`,
);
