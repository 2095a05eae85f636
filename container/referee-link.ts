import { clip } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import type { Report } from '#core/value/outcome.ts';
import type { Activity } from '#core/protocol/activity.ts';
import type { CallResult } from '#core/protocol/agent.ts';
import type { Question, RefereeMessage, RunnerMessage } from '#core/protocol/runner.ts';
import type { Value } from '#core/value/value.ts';

const COALESCE_MS = 50;
const SHOWN_CHARS = 4_000;
const TEXT_PIECE = /[^]{1,8000}/gu;
/** Under the 32 MiB at which a Worker closes its WebSocket. */
const MOST_FRAME_BYTES = 30_000_000;

type Prose = Extract<Activity, { type: 'text' | 'thinking' }>;

/** All that an agent can ask of the referee. A refused request rejects with the referee's message. */
export interface RefereeClient {
  verify(sources: string[]): Promise<Report[]>;
  call(source: string, exportName: string, args: Value[]): Promise<CallResult>;
  report(activity: Activity): void;
}

/** The runner's side of the socket. Every message leaves through here, within the protocol's limits. */
export class RefereeLink implements RefereeClient {
  readonly #write: (frame: string) => void;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #operation = new AbortController();
  #reported = 0;
  #prose: Prose | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(write: (frame: string) => void) {
    this.#write = write;
  }

  /** The signal of the turn that the referee has just asked for. */
  get turn(): AbortSignal {
    return this.#operation.signal;
  }

  async verify(sources: string[]): Promise<Report[]> {
    if (sources.length < 1 || sources.length > LIMITS.candidatesPerBatch) {
      throw new Error(`A batch holds 1 to ${LIMITS.candidatesPerBatch} candidates.`);
    }
    sources.forEach(checkSize);
    return (await this.#ask({ type: 'verify', id: ++this.#lastId, sources })) as Report[];
  }

  async call(source: string, exportName: string, args: Value[]): Promise<CallResult> {
    checkSize(source);
    return (await this.#ask({ type: 'call', id: ++this.#lastId, source, exportName, args })) as CallResult;
  }

  report(activity: Activity): void {
    // The referee's log is full long before this, and an endless output must not fill either side's memory.
    if (this.#reported + (this.#prose?.text.length ?? 0) > 2 * LIMITS.transcriptChars) return;
    if (activity.type === 'tool_call') {
      this.send({ type: 'activity', activity: { ...activity, input: clip(activity.input, SHOWN_CHARS) } });
    } else if (activity.type === 'tool_result') {
      this.send({ type: 'activity', activity: { ...activity, text: clip(activity.text, SHOWN_CHARS) } });
    } else if (this.#prose?.type === activity.type) {
      this.#prose.text += activity.text;
    } else {
      this.#flush();
      this.#prose = { ...activity };
      this.#timer = setTimeout(() => this.#flush(), COALESCE_MS);
    }
  }

  receive(message: RefereeMessage): void {
    if (message.type === 'operation') this.#operation = new AbortController();
    else if (message.type === 'abort') this.#abort();
    else {
      const request = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.type === 'reply') request?.resolve(message.result);
      else request?.reject(new Error(message.message));
    }
  }

  send(message: RunnerMessage): void {
    this.#flush();
    const frame = JSON.stringify(message);
    if (Buffer.byteLength(frame) > MOST_FRAME_BYTES) throw new Error('That is too much to send at once.');
    if (message.type === 'activity') this.#reported += frame.length;
    this.#write(frame);
  }

  /** Requests are refused from here on, so that no agent waits for an answer past its turn. */
  #abort(): void {
    this.#operation.abort();
    for (const { reject } of this.#pending.values()) reject(this.turn.reason);
    this.#pending.clear();
  }

  #ask(question: Question): Promise<unknown> {
    this.turn.throwIfAborted();
    this.send(question);
    const request = Promise.withResolvers();
    this.#pending.set(question.id, request);
    return request.promise;
  }

  #flush(): void {
    if (!this.#prose) return;
    const { type, text: whole } = this.#prose;
    this.#prose = null;
    clearTimeout(this.#timer);
    for (const text of whole.match(TEXT_PIECE) ?? [])
      this.send({ type: 'activity', activity: { type, text } });
  }
}

function checkSize(source: string): void {
  if (source.length > LIMITS.sourceChars) {
    throw new Error(`A source may hold at most ${LIMITS.sourceChars} characters.`);
  }
}
