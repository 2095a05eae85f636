import { posix } from 'node:path';
import * as z from 'zod';
import { EDIT_FORMATS } from '#core/agent/agent.ts';
import { contenderChoiceSchema } from '#core/api/contenders.ts';
import { TASK_AGENT_NAMES } from '#core/agent/registry.ts';
import { LIMITS } from '#core/limits.ts';
import { canonicalMode, DEFAULT_MODE, RESPONSE_MODES } from './response-modes.ts';

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;
/** What git refuses in a branch's name, and a leading dash. */
const BAD_BRANCH = /^[-/.]|[/.]$|\.\.|\/[/.]|@\{|\.lock(\/|$)|[\p{Cc} ~^:?*[\\]|^(@|HEAD)$/u;

const text = (most: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(most)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');

/** MoltenHub Code writes a field that is not set as "" or null. */
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => (value === '' || value === null ? undefined : value), schema.optional()).optional();

const list = (length: number, most = 100): z.ZodType<string[] | undefined> =>
  optional(z.array(text(length)).max(most));
const unsupported = (why: string): z.ZodType<undefined> =>
  optional(z.never({ error: `is not supported: ${why}` }));

const branch = text(200)
  .transform((name) => name.replace(/^refs\/heads\//, ''))
  .refine((name) => name && !BAD_BRANCH.test(name), 'is not the name of a branch');

const subdir = text(1_000)
  .transform((path) => posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''))
  .refine((path) => !/^(\/|\.\.(\/|$))/.test(path), 'must be a folder inside the repository');

const command = z.union([text(10_000), z.literal(false)], {
  error: 'must be a shell command, or false for none',
});

const image = z.preprocess(
  (value) => {
    const fields = (typeof value === 'string' ? { dataBase64: value } : value) as {
      dataBase64?: unknown;
    } | null;
    const uri = /^data:([\w/+.-]+);base64,/.exec(String(fields?.dataBase64));
    return uri ? { ...fields, mediaType: uri[1], dataBase64: uri.input.slice(uri[0].length) } : fields;
  },
  z.strictObject({
    name: optional(text(200)),
    mediaType: z.enum(IMAGE_TYPES),
    dataBase64: z.base64().min(1),
  }),
);

const agent = optional(z.string().trim().toLowerCase().pipe(z.enum(TASK_AGENT_NAMES)));
const contender = contenderChoiceSchema.shape;

const fields = z.strictObject({
  version: optional(z.literal('v1')),
  repos: list(2_000, LIMITS.taskRepos),
  repoUrl: optional(text(2_000)),
  repo: optional(text(2_000)),
  prompt: text(LIMITS.promptChars).min(1, 'must say what to do'),
  baseBranch: optional(branch),
  branch: optional(branch),
  targetSubdir: optional(subdir),
  agentHarness: agent,
  agentCommand: optional(text(10_000)),
  responseMode: optional(z.string().transform(canonicalMode).pipe(z.enum(RESPONSE_MODES))),
  commitMessage: optional(text(10_000)),
  prTitle: optional(text(256)),
  prBody: optional(text(20_000)),
  labels: list(50),
  reviewers: list(100),
  githubHandle: optional(text(100)),
  images: optional(z.array(image).max(20)),
  requiresNonDefaultBranch: optional(z.boolean()),
  review: unsupported('Molt changes code, and does not review pull requests'),
  libraryTaskName: unsupported('Molt has no library of tasks, so write the task as the prompt'),

  saved: optional(contender.saved),
  agent,
  model: optional(text(200)),
  label: optional(contender.label),
  systemPrompt: optional(contender.systemPrompt),
  effort: optional(contender.effort),
  editFormat: optional(
    z.enum(EDIT_FORMATS).exclude(['whole'], 'must be anchors or replace: a task needs tools'),
  ),
  setup: optional(command),
  verify: optional(command),
  attempts: optional(z.int().min(1).max(LIMITS.attempts)),
  protect: list(500),
  allow: list(500),
});

export const CONFIG_FIELDS = Object.keys(fields.shape);

const distinct = (items: (string | undefined)[]): string[] => [
  ...new Set(items.flatMap((item) => item || [])),
];

/** A run config, for the file, the API, the form and the hub alike. Its output is valid input. */
export const taskConfigSchema = fields
  .transform(
    ({ version, repo, repoUrl, branch, githubHandle, review, libraryTaskName, agent, ...config }) => ({
      ...config,
      agentHarness: agent ?? config.agentHarness,
      repos: distinct([repoUrl, repo, ...(config.repos ?? [])]),
      baseBranch: config.baseBranch ?? branch,
      targetSubdir: config.targetSubdir ?? '.',
      responseMode: config.responseMode ?? DEFAULT_MODE,
      labels: distinct(config.labels ?? []),
      reviewers: distinct(
        [githubHandle, ...(config.reviewers ?? [])].map((name) => name?.replace(/^@/, '')),
      ).filter((name) => name.toLowerCase() !== 'none'),
      images: config.images ?? [],
      attempts: config.attempts ?? 3,
      protect: distinct(config.protect ?? []),
      allow: distinct(config.allow ?? []),
    }),
  )
  .refine(({ repos }) => repos.length >= 1 && repos.length <= LIMITS.taskRepos, {
    path: ['repos'],
    error: `must name 1 to ${LIMITS.taskRepos} repositories`,
  });

export type TaskConfig = z.output<typeof taskConfigSchema>;
