import type * as z from 'zod';
import type { CodeRunType, CodeStep, Generation } from '#core/receipt/code-record.ts';
import {
  chainRunSchema,
  generateRunSchema,
  singleRunSchema,
  type CodeOptions,
  type stepSchema,
} from '#core/code/request.ts';
import { Refusal } from '#core/errors.ts';
import type { Problem } from '#core/problem.ts';
import { LIMITS } from '#core/limits.ts';
import { validate } from '#core/validate.ts';

export interface CodePlan {
  type: CodeRunType;
  /** Empty when the model has yet to write the step. */
  steps: CodeStep[];
  generation: Generation | null;
  maxTokens?: number;
  options: CodeOptions;
}

/** The faults that Lab's clients know by a fixed message. `problems` still has the detail. */
const LAB_MESSAGES: [message: string, applies: (problem: Problem) => boolean][] = [
  [
    'no steps',
    ({ field, message }) =>
      /^steps(\[\d+\](\.(body|code|template))?)?$/.test(field) && !/at most|Too big/.test(message),
  ],
  ['no prompt', ({ field, message }) => field === 'prompt' && !/Too big/.test(message)],
  ['unknown template', ({ field }) => field === 'template'],
];

function parse<Schema extends z.ZodType>(schema: Schema, request: unknown): z.output<Schema> {
  try {
    return validate('The request', schema, request);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const known = LAB_MESSAGES.find(([, applies]) => error.problems.some(applies));
    throw known ? new Refusal(known[0], 400, error.problems) : error;
  }
}

function stepOf({
  name,
  template,
  body,
  code,
  capabilities,
  input,
  props,
}: z.output<typeof stepSchema>): CodeStep {
  return {
    name,
    template,
    body: (body ?? code) as string,
    capabilities: [...new Set(capabilities)],
    input,
    props,
  };
}

function optionsOf({ depth, timeoutMs, repeat, parentId, model }: CodeOptions, steps: number): CodeOptions {
  if (repeat * steps > LIMITS.repeatedSteps)
    throw new Refusal(`\`repeat\` times the number of steps may be ${LIMITS.repeatedSteps} at most.`);
  return { depth: Math.min(depth, LIMITS.spawnDepth), timeoutMs, repeat, parentId, model };
}

/** Reads a request to one of the /run routes. */
export function planCode(type: CodeRunType, request: unknown): CodePlan {
  if (type === 'chain') {
    const { steps, ...options } = parse(chainRunSchema, request);
    return { type, steps: steps.map(stepOf), generation: null, options: optionsOf(options, steps.length) };
  }
  if (type === 'generate') {
    const { mode, prompt, capabilities, input, maxTokens, ...options } = parse(generateRunSchema, request);
    return {
      type,
      steps: [],
      generation: { mode, prompt, capabilities, input, ms: 0 },
      maxTokens: Math.min(Math.max(Math.round(maxTokens), 256), 4_096),
      options: optionsOf(options, 1),
    };
  }
  const run = parse(singleRunSchema, request);
  if (type === 'kv') run.capabilities = ['kvRead', ...run.capabilities];
  return { type, steps: [stepOf(run)], generation: null, options: optionsOf(run, 1) };
}
