import { WorkerEntrypoint } from 'cloudflare:workers';
import programs from 'guest:programs';
import { CAPABILITIES } from '#core/code/capabilities.ts';
import { LIMITS } from '#core/limits.ts';
import type { Outcome } from '#core/value/outcome.ts';
import { decode, encode, type Value } from '#core/value/value.ts';
import { NO_NETWORK, type StepAnswer, type StepReport, type StepRequest } from '../step-protocol.ts';
import { encodeLikeJson } from '../step-values.ts';
import { EXHAUSTED, showLogged } from './thrown.ts';

// This code shares an isolate with the step, which can subvert all of it. That gains the step
// nothing: grants, reasons and assertions are decided outside, in ../step.ts.

const CUT = '… (the rest of the log is cut)';

const { parse, stringify } = JSON;
const trace: Pick<StepReport, 'logs' | 'checks'> = { logs: '', checks: [] };
const calls: Promise<unknown>[] = [];

function log(...items: unknown[]): void {
  if (trace.logs.length >= LIMITS.logChars) return;
  const show = (item: unknown): string =>
    typeof item === 'object' && item !== null && !(item instanceof Error) ? showLogged(item) : String(item);
  const logs = `${trace.logs}${items.map(show).join(' ')}\n`;
  trace.logs = logs.length < LIMITS.logChars ? logs : logs.slice(0, LIMITS.logChars - CUT.length) + CUT;
}

function check(name: unknown, ...values: unknown[]): void {
  if (values.length === 0) throw new TypeError('Call it as check(name, actual, expected = true)');
  if (trace.checks.length >= LIMITS.checks)
    throw new RangeError(`A step may make ${LIMITS.checks} checks at most`);
  const [actual, expected] = values.length > 1 ? values : [values[0], true];
  trace.checks.push({ name: String(name).slice(0, 200), actual: encode(actual), expected: encode(expected) });
}

function failure(error: unknown): Omit<StepReport, keyof typeof trace> {
  if (error instanceof Error) {
    const message = String(error.message).slice(0, LIMITS.logChars);
    const outcome = { status: 'threw', name: String(error.name), message } as const;
    const line = /programs\.js:(\d+)/.exec(String(error.stack))?.[1];
    return { outcome, line: line === undefined ? undefined : Number(line) };
  }
  const { message } = Object(error) as { message?: unknown };
  const text = typeof message === 'string' ? message : showLogged(error);
  return { outcome: { status: 'threw', name: typeof error, message: text.slice(0, LIMITS.logChars) } };
}

function installCapabilities(host: (call: string) => Promise<string>): void {
  const call = async (method: string, args: unknown[]): Promise<unknown> => {
    // Made before the wait, so that its stack has the caller's line.
    const refusal = new Error();
    const reply = Promise.resolve(host(stringify({ method, args: encodeLikeJson(args, Infinity) })));
    calls.push(reply);
    const answer = parse(await reply) as StepAnswer;
    if (answer.logs) log(answer.logs.trimEnd());
    if ('error' in answer) throw Object.assign(refusal, { message: answer.error });
    return decode(answer.value);
  };
  for (const { binding, methods } of Object.values(CAPABILITIES)) {
    const functions = Object.fromEntries(
      methods.map((method) => [method.split('.').at(-1), (...args: unknown[]) => call(method, args)]),
    );
    Object.assign(globalThis, { [binding]: functions[binding] ?? functions });
  }
  // The isolate has no network in any case. These only let the host know of the attempt.
  function connect(): never {
    call('fetch', []).catch(() => {});
    throw new Error(NO_NETWORK);
  }
  Object.assign(globalThis, { fetch: () => call('fetch', []), WebSocket: connect, EventSource: connect });
}

/** The runtime would only log an error in a timer, and leave the step waiting. */
function guardTimers(fail: (error: unknown) => void): void {
  for (const name of ['setTimeout', 'setInterval'] as const) {
    const schedule = globalThis[name].bind(globalThis) as (fire: () => void, delay: unknown) => unknown;
    const guarded = (
      callback: (...args: unknown[]) => unknown,
      delay: unknown,
      ...args: unknown[]
    ): unknown => schedule(() => void (async () => callback(...args))().catch(fail), delay);
    Object.assign(globalThis, { [name]: guarded });
  }
}

export default class Step extends WorkerEntrypoint {
  /** The host reads a rejection as the runtime's words, so none of the step's may get out that way. */
  async run(request: string, host: (call: string) => Promise<string>): Promise<string | null> {
    try {
      return await this.#report(request, host);
    } catch {
      return null;
    }
  }

  async #report(request: string, host: (call: string) => Promise<string>): Promise<string> {
    const { input, repetition, steps, outputChars } = parse(request) as StepRequest;
    const { promise, resolve } = Promise.withResolvers<{ outcome: Outcome; line?: number }>();
    const fail = (error: unknown): void => resolve(failure(error));
    let left = steps;
    // The first ending stands, so catching the error gains nothing.
    const step = (): void => {
      if (--left >= 0) return;
      resolve({ outcome: { status: 'stopped', cause: 'steps' } });
      throw EXHAUSTED;
    };

    installCapabilities(host);
    guardTimers(fail);
    Object.assign(console, { log, info: log, warn: log, error: log, debug: log, dir: log, table: log });
    Object.assign(globalThis, { check, repetition }, input !== undefined && { input: decode(input) });
    (programs[0] as (step: () => void) => Promise<unknown>)(step)
      .then((result): Value => encodeLikeJson(result ?? null, outputChars))
      .then((value) => resolve({ outcome: { status: 'returned', value } }), fail);

    const ending = await promise;
    // Ends whatever the step left running.
    left = -1;
    // A call that the code did not wait for would be dropped with the isolate.
    await Promise.allSettled(calls);
    return stringify({ ...ending, ...trace });
  }

  /** For a step that has run out of time while it waited. */
  async logs(): Promise<string> {
    return trace.logs;
  }
}
