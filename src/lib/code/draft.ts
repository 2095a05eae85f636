import type { Capability } from '#core/code/capabilities.ts';
import type { StepPayload } from '#core/code/request.ts';
import type { CodeReceipt } from '#core/code/result.ts';
import { parseExactly } from '#core/code/exact-json.ts';
import { messageOf, Refusal } from '#core/errors.ts';

export interface DraftStep {
  key: number;
  name: string;
  body: string;
  capabilities: Capability[];
  /** JSON text, or empty to take the previous step's output. */
  input: string;
}

/** What the compose page edits. */
export interface ComposeDraft {
  steps: DraftStep[];
  repeat: number;
  timeoutMs: number;
  depth: number;
  model?: string;
  parentId?: string;
}

export function showJson(value: unknown): string {
  const line = JSON.stringify(value);
  return line.length <= 60 ? line : JSON.stringify(value, null, 2);
}

export function draftStep({ name = '', body = '', capabilities = [], input, props }: StepPayload): DraftStep {
  const own = input === undefined ? props : input;
  return {
    key: Math.random(),
    name,
    body,
    capabilities: [...capabilities],
    input: own === undefined ? '' : showJson(own),
  };
}

export function draftOf(steps: StepPayload[], options: Partial<ComposeDraft> = {}): ComposeDraft {
  return { repeat: 1, timeoutMs: 10_000, depth: 2, ...options, steps: steps.map(draftStep) };
}

export function forkOf({ id, steps, repeats, timeoutMs, depth, model }: CodeReceipt): ComposeDraft {
  const options = { repeat: repeats?.asked ?? 1, timeoutMs, depth, model: model ?? undefined, parentId: id };
  return draftOf(steps.length > 0 ? steps : [{}], options);
}

/** What the user can edit, to tell whether they have. */
export function contentOf({ steps, repeat, timeoutMs }: ComposeDraft): string {
  return JSON.stringify([repeat, timeoutMs, steps.map(({ key, ...step }) => step)]);
}

/** Throws an error that names the step to put right. */
export function payloadOf({ name, body, capabilities, input }: DraftStep, index: number): StepPayload {
  if (!body.trim()) throw new Error(`Step ${index + 1} has no code.`);
  try {
    return {
      name: name.trim() || undefined,
      body,
      capabilities,
      input: input.trim() ? parseExactly(input) : undefined,
    };
  } catch (error) {
    const fault = error instanceof Refusal ? 'cannot be used' : 'is not JSON';
    throw new Error(`The input of step ${index + 1} ${fault}: ${messageOf(error)}`, { cause: error });
  }
}
