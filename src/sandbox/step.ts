import * as z from 'zod';
import stepSource from '#built/step-isolate.js';
import { CAPABILITY_IDS, capabilityOf, denialOf } from '#core/code/capabilities.ts';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { clip } from '#core/text/describe.ts';
import { guestValueSchema } from '#core/value/outcome.ts';
import { validate } from '#core/validate.ts';
import { decode } from '#core/value/value.ts';
import { outage, stopped } from './chain.ts';
import { compileBody } from './compile.ts';
import { loadIsolate, stopOf, syntaxErrorIn, whenAdmitted } from './loader.ts';
import { Family, Room } from './step-family.ts';
import { NO_NETWORK, type StepAnswer, type StepRequest } from './step-protocol.ts';
import { judgeReport } from './step-report.ts';
import { findOpaque } from './step-values.ts';
import type { HostCallback, StepCode, StepJob, StepResult } from './types.ts';

/** About what a processor gets through in an empty loop, so that the meter stops no code that would end in time. */
const STEPS_PER_MS = 100_000;
const LAST_WORDS_MS = 250;

interface Entry {
  run(request: string, host: (call: string) => Promise<string>): Promise<unknown>;
  logs(): Promise<unknown>;
}

const callSchema = z.object({ method: z.string(), args: z.array(guestValueSchema) });
const spawnSchema = z.object({
  code: z.string().max(LIMITS.sourceChars),
  capabilities: z.array(z.enum(CAPABILITY_IDS)).nullish(),
});

/** Starts a step's isolate, and none of its code. Whatever goes wrong is left for `runStep` to meet again. */
export async function preloadStep(
  loader: WorkerLoader,
  { body, deadlineMs }: StepCode,
): Promise<Entry | undefined> {
  try {
    const entry = loadIsolate<Entry>(loader, stepSource, [compileBody(body)], deadlineMs);
    await entry.logs();
    return entry;
  } catch {
    return undefined;
  }
}

/** Runs a step in a fresh isolate. Its children run beside it, so they never wait for a process. */
export async function runStep(
  loader: WorkerLoader,
  job: StepJob,
  host?: HostCallback,
  preloaded?: Entry,
): Promise<StepResult> {
  const family = new Family(job.deadlineMs);
  try {
    return await new Guest({ loader, family, host }, job, LIMITS.spawnDepth).run(preloaded);
  } finally {
    family.end();
  }
}

interface Surroundings {
  loader: WorkerLoader;
  family: Family;
  host?: HostCallback;
}

/** The host's side of one isolate: everything that the code asks for passes through here. */
class Guest {
  readonly #around: Surroundings;
  readonly #job: StepJob;
  readonly #room: Room;
  readonly #calls: Promise<unknown>[] = [];
  #ended = false;

  constructor(around: Surroundings, job: StepJob, room: number) {
    this.#around = around;
    this.#job = job;
    this.#room = new Room(room);
  }

  async run(preloaded?: Entry): Promise<StepResult> {
    const { loader, family } = this.#around;
    const { body, input, repetition, outputChars, deadlineMs } = this.#job;
    const started = Date.now();
    const ms = (): number => Date.now() - started;
    let program: string;
    try {
      program = preloaded ? '' : compileBody(body);
    } catch (error) {
      return syntaxFailure(messageOf(error));
    }

    let entry: Entry | undefined;
    const request: StepRequest = { input, repetition, outputChars, steps: deadlineMs * STEPS_PER_MS };
    const finish = async (): Promise<StepResult> => {
      const result = await whenAdmitted(family, () => {
        entry = preloaded ?? loadIsolate<Entry>(loader, stepSource, [program], deadlineMs);
        return entry.run(JSON.stringify(request), (call) => this.#receive(call));
      }).then(
        (report) => judgeReport(report, this.#job, family, ms()),
        (error) => {
          const [syntax, cause] = [syntaxErrorIn(error), stopOf(error)];
          if (syntax) return syntaxFailure(syntax);
          return cause ? stopped(cause, ms()) : outage(error);
        },
      );
      this.#ended = true;
      // Children must have ended before their room is given to others.
      await Promise.all(this.#calls);
      return result;
    };
    const result = await Promise.race([finish(), family.expired]);
    if (result) return result;

    const logs = await Promise.race([entry?.logs().catch(() => null), scheduler.wait(LAST_WORDS_MS)]);
    const kept = typeof logs === 'string' && logs ? logs.slice(0, LIMITS.logChars) : undefined;
    return { ...stopped('timeout', ms()), logs: kept };
  }

  #receive(call: string): Promise<string> {
    const answer = this.#answer(call)
      .catch((error): StepAnswer => ({ error: messageOf(error) }))
      .then((reply) => JSON.stringify(reply));
    if (this.#calls.length <= LIMITS.hostCalls) this.#calls.push(answer.then(() => {}));
    return answer;
  }

  async #answer(call: string): Promise<StepAnswer> {
    const { family, host } = this.#around;
    if (this.#ended || family.over) throw new Error('This step has ended');
    if (++family.hostCalls > LIMITS.hostCalls)
      throw family.refuse('budget', `A step may use its capabilities ${LIMITS.hostCalls} times at most`);
    if (call.length > LIMITS.valueSize)
      throw family.refuse('budget', `A capability takes ${LIMITS.valueSize} characters at most`);
    const { method, args } = callSchema.parse(JSON.parse(call));
    const capability = capabilityOf(method);
    if (!capability) throw family.refuse('sandbox_violation', NO_NETWORK);
    const granted = this.#job.capabilities.includes(capability);
    if (!granted) throw family.refuse('capability_denied', denialOf(capability));
    const opaque = findOpaque(args);
    if (opaque)
      throw new Error(
        `\`arguments${clip(opaque.path, 200)}\` is ${clip(opaque.what, 200)}, which ${method} cannot take`,
      );
    if (capability === 'spawn') return this.#spawn(args.map(decode));
    if (!host) throw family.refuse('capability_denied', denialOf(capability));
    return { value: await family.waitFor(host(method, args)) };
  }

  async #spawn([code, wanted]: unknown[]): Promise<StepAnswer> {
    const { family } = this.#around;
    const { depth, capabilities: own } = this.#job;
    const { code: body, capabilities } = validate('The call of spawn', spawnSchema, {
      code,
      capabilities: wanted,
    });
    const lacking = capabilities?.find((id) => !own.includes(id));
    if (lacking)
      throw family.refuse('capability_denied', `${denialOf(lacking)}: a child gets only what its parent has`);
    if (depth === 0) throw family.refuse('capability_denied', `${denialOf('spawn')} at this depth`);
    if (++family.spawns > LIMITS.spawns)
      throw family.refuse('budget', `A step may spawn ${LIMITS.spawns} children at most`);

    const job = { ...this.#job, body, capabilities: capabilities ?? [], input: undefined, depth: depth - 1 };
    const below = job.capabilities.includes('spawn') ? job.depth : 0;
    const result = await this.#room.use(1 + below, async () =>
      family.over ? stopped('timeout', 0) : new Guest(this.#around, job, below).run(),
    );
    const { logs } = result;
    if ('output' in result) return { value: result.output, logs };
    return { error: family.refuse(result.reason, result.error).message, logs };
  }
}

function syntaxFailure(message: string): StepResult {
  const line = Number(/\((?:line )?(\d+)(?::\d+)?\)$/.exec(message)?.[1]) || undefined;
  return { reason: 'runtime', error: `guest body syntax: ${message}`, errorType: 'SyntaxError', line, ms: 0 };
}
