import { TEMPLATE, type CodeDetails, type Generation } from '#core/receipt/code-record.ts';
import { parseExactly } from '#core/code/exact-json.ts';
import type { CodeReceipt } from '#core/code/result.ts';
import { clip, plural } from '#core/text/describe.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { parseJson } from '#core/value/untyped-json.ts';
import { randomId } from '#core/random.ts';
import type { PhaseRecord } from '#core/receipt/envelope.ts';
import { isNestedWithin } from '#core/value/value.ts';
import { Halt, type Ending } from '#core/receipt/verdict.ts';
import { databaseOf } from '#db/client.ts';
import { endRun, findRun } from '#db/runs.ts';
import { inferenceOf } from '#runs/platform.ts';
import { seal } from '#runs/seal.ts';
import type { Bindings } from './capabilities.ts';
import { RunModel } from './model.ts';
import type { CodePlan } from './plan.ts';
import { RunStores } from './run-stores.ts';
import { runSteps } from './steps.ts';

/** Does a code run within the request, and stores its receipt before it returns. */
export async function runCode(env: Env, plan: CodePlan, ownerId: string | null): Promise<CodeReceipt> {
  const createdAt = Date.now();
  const db = databaseOf(env);
  const { type, steps, generation, options } = plan;
  const { parentId = null, depth, timeoutMs } = options;
  if (parentId !== null && (await findRun(db, parentId))?.kind !== 'code')
    throw new Refusal('`parentId` must be the id of a code run.');

  const inference = await inferenceOf(env);
  const model = new RunModel(env, inference, options.model);
  const title = titleOf(plan);
  const record: CodeDetails = {
    ...{ kind: 'code', type, title, parentId, model: null, depth, timeoutMs, steps, generation },
    ...{ finished: [], failure: null, repeats: null },
  };
  const phases: PhaseRecord[] = [];
  const bindings = { env, settings: inference.settings, model, stores: new RunStores(env) };
  const ending = await drive(bindings, plan, record, phases).catch((error) => {
    if (error instanceof Halt) return error.ending;
    throw error;
  });
  const usage = await model.close();
  record.model = model.name;

  const id = randomId();
  const times = { createdAt: new Date(createdAt).toISOString(), endedAt: new Date().toISOString() };
  const receipt = seal({ id, ...ending, ...times, usage, phases }, record, inference.settings) as CodeReceipt;
  const row = {
    id,
    kind: 'code',
    title,
    status: 'ended',
    agent: type,
    model: model.name,
    ownerId,
    createdAt,
  } as const;
  // The receipt holds the whole request, so there is no private input to keep.
  await endRun(db, row, receipt);
  return receipt;
}

/** Fills in `record` and `phases` as it goes, and throws a Halt for a failure. */
async function drive(
  bindings: Bindings,
  plan: CodePlan,
  record: CodeDetails,
  phases: PhaseRecord[],
): Promise<Ending> {
  const phase = async (name: string, work: () => Promise<string>): Promise<Ending> => {
    const started = Date.now();
    const entry = { phase: name, ok: false, ms: 0 };
    phases.push(entry);
    const message = await work().finally(() => (entry.ms = Date.now() - started));
    entry.ok = true;
    return { verdict: 'OK', reason: null, message };
  };

  const { generation } = record;
  if (generation) {
    const ending = await phase('generate', () =>
      generate(bindings.model, generation, plan.maxTokens as number),
    );
    if (generation.mode === 'json') return ending;
    const { capabilities, input, generated = '' } = generation;
    record.steps = [{ template: TEMPLATE, body: generated, capabilities, input }];
  }
  return phase('run', async () =>
    conclude(Object.assign(record, await runSteps(bindings, record.steps, plan.options))),
  );
}

async function generate(model: RunModel, generation: Generation, maxTokens: number): Promise<string> {
  const { asBody, instructionsFor, withoutFences } = await import('./generate.ts');
  const started = Date.now();
  generation.raw = await model
    .ask({ system: instructionsFor(generation), prompt: generation.prompt, maxTokens })
    .finally(() => (generation.ms = Date.now() - started));
  const text = withoutFences(generation.raw);
  generation.generated = generation.mode === 'code' ? asBody(text) : text;
  if (!generation.generated) throw new Halt('runtime', "The model's reply is empty.");
  if (generation.mode === 'code') return 'The model wrote the step.';
  const document = parseJson(text);
  if (document === undefined || !isNestedWithin(document, LIMITS.valueDepth))
    throw new Halt('runtime', "The model's reply is not JSON that Molt can read.");
  try {
    parseExactly(text);
  } catch (error) {
    throw new Halt('runtime', `In the model's reply, ${messageOf(error)}`);
  }
  return 'The model answered with JSON.';
}

/** The message of a success. Throws a Halt for anything else. */
function conclude({ steps, finished, failure, repeats }: CodeDetails): string {
  if (failure) {
    const { step, line, error, reason } = failure;
    const tally = repeats
      ? `${repeats.ran - repeats.passed} of ${plural(repeats.ran, 'repetition')} failed. `
      : '';
    const place = `Step ${step + 1} of ${steps.length}${line ? `, line ${line}` : ''}`;
    throw new Halt(reason, `${tally}${place}: ${clip(error, 500)}`);
  }
  if (repeats && repeats.ran < repeats.asked)
    throw new Halt(
      'budget',
      `There was time for only ${repeats.ran} of ${repeats.asked} repetitions. Ask for fewer.`,
    );
  const checks = finished.flatMap((step) => step.checks ?? []).length;
  const times = repeats ? ` ${repeats.ran} times` : '';
  return `${plural(steps.length, 'step')} ran${times}${checks > 0 ? `, and ${checks} of ${plural(checks, 'check')} passed` : ''}.`;
}

function titleOf({ steps, generation }: CodePlan): string {
  const names = steps.flatMap(({ name }) => name || []).join(' → ');
  const text = (generation?.prompt ?? (names || steps[0]?.body) ?? '')
    .trim()
    .slice(0, 400)
    .replace(/\s+/g, ' ');
  return text.length > 60 ? `${text.slice(0, 59).toWellFormed()}…` : text;
}
