import { TEMPLATE, type CodeDetails, type CodeRunType, type CodeStep } from '../receipt/code-record.ts';
import type { Assertion, Repeats, StepFailure, StepTrace } from '../receipt/code-record.ts';
import type { Usage } from '../agent/usage.ts';
import type { Capability } from './capabilities.ts';
import type { Envelope } from '../receipt/envelope.ts';
import type { Value } from '../value/value.ts';
import type { Reason, Verdict } from '../receipt/verdict.ts';

// Lab's replies and saved results, as views of a receipt.

export type CodeReceipt = Envelope & CodeDetails;
export type StepRecord = Omit<CodeStep, 'props'> & StepTrace & { step: number; output: Value };
export type FailedStep = Omit<CodeStep, 'props'> & StepFailure;
export type CodeOutcome = { ok: true; result: Value } | { ok: false; error: string; reason: Reason };

interface Findings {
  verdict: Verdict;
  /** For a chain, the steps that finished. */
  steps?: StepRecord[];
  failedStep?: FailedStep;
  /** For a run of one body. */
  logs?: string;
  checks?: Assertion[];
  repeats?: Repeats;
  generated?: string;
  /** The model's reply, when nothing could be used of it. */
  raw?: string;
}

export type RunResult = CodeOutcome & Findings & { resultId: string; generateMs?: number; runMs?: number };

export interface SavedResult extends Findings {
  id: string;
  type: CodeRunType;
  createdAt: string;
  parentId?: string;
  request: Partial<CodeStep> & { steps?: CodeStep[]; depth?: number; mode?: string; prompt?: string };
  outcome: CodeOutcome;
  timing: { totalMs: number; generateMs?: number; runMs?: number };
  usage: Usage;
}

/** What a step was given in place of the previous output, if anything. */
export function ownInput({ input, props }: CodeStep): Value | undefined {
  return input === undefined ? props : input;
}

function stepAt({ steps, finished }: CodeDetails, index: number): Omit<CodeStep, 'props'> {
  const step = steps[index] as CodeStep;
  const { props, ...rest } = step;
  const own = ownInput(step);
  return { ...rest, input: own === undefined ? finished[index - 1]?.output : own };
}

export function stepRecords(run: CodeDetails): StepRecord[] {
  return run.finished.map((trace, step) => ({ step, ...stepAt(run, step), ...trace }));
}

export function failedStepOf(run: CodeDetails): FailedStep | undefined {
  return run.failure ? { ...stepAt(run, run.failure.step), ...run.failure } : undefined;
}

function outcomeOf({ reason, message, failure, finished, generation }: CodeReceipt): CodeOutcome {
  if (reason) return { ok: false, error: failure?.error ?? message, reason };
  const parsed = generation?.mode === 'json' && generation.generated;
  return { ok: true, result: parsed ? JSON.parse(parsed) : (finished.at(-1)?.output ?? null) };
}

function findingsOf(receipt: CodeReceipt): Findings {
  const { verdict, type, finished, failure, repeats, generation } = receipt;
  const { logs, checks } = failure ?? finished[0] ?? {};
  return {
    verdict,
    ...(type === 'chain' ? { steps: stepRecords(receipt) } : { logs, checks }),
    failedStep: failedStepOf(receipt),
    repeats: repeats ?? undefined,
    generated: generation?.generated,
    raw: verdict !== 'OK' && !failure ? generation?.raw : undefined,
  };
}

function generationTimes({ generation, phases }: CodeReceipt): { generateMs?: number; runMs?: number } {
  const runMs = phases.find(({ phase }) => phase === 'run')?.ms ?? 0;
  return generation ? { generateMs: generation.ms, runMs } : {};
}

function requestOf({ type, steps, depth, generation }: CodeDetails): SavedResult['request'] {
  if (generation) {
    const { mode, prompt, capabilities, input } = generation;
    return { mode, template: TEMPLATE, prompt, capabilities, input };
  }
  if (type === 'chain') return { steps };
  return { ...steps[0], depth: type === 'spawn' ? depth : undefined };
}

export function runResultOf(receipt: CodeReceipt): RunResult {
  return { ...outcomeOf(receipt), resultId: receipt.id, ...findingsOf(receipt), ...generationTimes(receipt) };
}

export function savedResultOf(receipt: CodeReceipt): SavedResult {
  const { id, type, createdAt, endedAt, parentId, usage } = receipt;
  return {
    id,
    type,
    createdAt,
    parentId: parentId ?? undefined,
    request: requestOf(receipt),
    outcome: outcomeOf(receipt),
    ...findingsOf(receipt),
    timing: { totalMs: Date.parse(endedAt) - Date.parse(createdAt), ...generationTimes(receipt) },
    usage,
  };
}

export interface Catalog {
  version: string;
  capabilities: { id: Capability; binding: string; summary: string; llmHint: string }[];
  templates: { id: string; summary: string }[];
  execute: Record<
    CodeRunType,
    { method: string; path: string; summary: string; body: Record<string, string> }
  >;
  result: { get: string; getJson: string; note: string };
  seed: { method: string; path: string; note: string };
}
