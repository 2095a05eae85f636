import * as z from 'zod';
import { CAPABILITY_IDS } from './capabilities.ts';
import { TEMPLATE } from '../receipt/code-record.ts';
import { LIMITS } from '../limits.ts';
import { isNestedWithin, type Value } from '../value/value.ts';

// Fields that these schemas do not name are ignored, as Lab's clients expect.

const json = z
  .unknown()
  .refine((value) => isNestedWithin(value, LIMITS.valueDepth), {
    error: `is nested more than ${LIMITS.valueDepth} levels deep`,
  })
  .optional() as z.ZodOptional<z.ZodType<Value, unknown>>;

const capabilities = z
  .array(
    z.enum(CAPABILITY_IDS, {
      error: ({ input }) =>
        `${JSON.stringify(input)?.slice(0, 60)} is not a capability. Use ${CAPABILITY_IDS.join(', ')}`,
    }),
  )
  .default([])
  .describe('What the code may use. With none it can only compute');

const template = z
  .literal(TEMPLATE, { error: `unknown template; the only one is ${TEMPLATE}` })
  .default(TEMPLATE)
  .describe(`Only ${TEMPLATE}`);

const source = z.string().max(LIMITS.sourceChars).regex(/\S/, { error: 'must not be blank' });

export const guestSchema = z.object({
  body: source
    .optional()
    .describe('The body of an async function, in JavaScript or TypeScript. What it returns is the result'),
  code: source.optional().describe('Another name for `body`'),
  template,
  capabilities,
  input: json.describe('Any JSON. The code sees it as `input`'),
});

export const codeOptionsSchema = z.object({
  depth: z
    .int()
    .min(0)
    .default(2)
    .describe(`Levels of children that \`spawn\` may start. More than ${LIMITS.spawnDepth} counts as that`),
  timeoutMs: z.int().min(100).max(60_000).default(10_000).describe('The time that each step may take'),
  repeat: z
    .int()
    .min(1)
    .max(LIMITS.repetitions)
    .default(1)
    .describe('Runs it this many times and groups the failures. The code sees `repetition`, from 0'),
  parentId: z.string().max(100).optional().describe('The result that this run is a fork of'),
  model: z.string().min(1).max(200).optional().describe('`provider/id`. The default is the configured model'),
});

const hasBody = ({ body, code }: { body?: string; code?: string }): boolean => (body ?? code) !== undefined;
const NEEDS_BODY = { path: ['body'], error: 'is required' };

export const stepSchema = guestSchema
  .extend({
    name: z.string().max(200).optional(),
    input: json.describe("Takes the place of the previous step's output"),
    props: json.describe('The input, when `input` is absent'),
  })
  .refine(hasBody, NEEDS_BODY);

export const singleRunSchema = guestSchema.extend(codeOptionsSchema.shape).refine(hasBody, NEEDS_BODY);

export const chainRunSchema = codeOptionsSchema.extend({
  steps: z
    .array(stepSchema)
    .min(1)
    .max(LIMITS.steps, { error: `may hold ${LIMITS.steps} steps at most` })
    .describe("Each runs in a fresh isolate, and its output is the next one's `input`"),
});

export const generateRunSchema = codeOptionsSchema.extend({
  prompt: z.string().max(LIMITS.promptChars).regex(/\S/).describe('What the model should write code for'),
  template,
  capabilities,
  input: guestSchema.shape.input,
  mode: z.enum(['code', 'json']).default('code').describe('`json` parses the reply, and runs nothing'),
  maxTokens: z.number().default(2_048).describe('Kept between 256 and 4,096'),
});

export type CodeOptions = z.output<typeof codeOptionsSchema>;
export type RunPayload = z.input<typeof singleRunSchema>;
export type StepPayload = z.input<typeof stepSchema>;
export type ChainPayload = z.input<typeof chainRunSchema>;
export type GeneratePayload = z.input<typeof generateRunSchema>;
