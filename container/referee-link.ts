import { clip } from '#core/text/describe.ts';
import { LIMITS } from '#core/limits.ts';
import type { Report } from '#core/value/outcome.ts';
import type { TaskAnswer } from '#core/protocol/checkout.ts';
import type { Activity, CallResult, RefereeMessage, RunnerMessage, TurnEnd } from '#core/protocol/runner.ts';
import type { Value } from '#core/value/value.ts';
import type { Referee } from './agent.ts';

const COALESCE_MS = 50;
const SHOWN_CHARS = 4_000;
const TEXT_PIECE = /[^]{1,8000}/gu;
/** Under the 32 MiB at which a Worker closes its WebSocket. */
const MOST_FRAME_BYTES = 30_000_000;

type Prose = Extract<Activity, { type: 'text' | 'thinking' }>;

/** The runner's side of the socket. Every message leaves through here, within the protocol's limits. */
export class RefereeLink implements Referee {
  readonly #write: (frame: string) => void;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #lastId = 0;
  #turn: AbortSignal | null = null;
  #prose: Prose | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(write: (frame: string) => void) {
    this.#write = write;
  }

  /** Requests are refused once the turn is aborted, so that no agent waits for an answer past then. */
  begin(turn: AbortSignal): void {
    this.#turn = turn;
    turn.addEventListener('abort', () => {
      for (const { reject } of this.#pending.values()) reject(turn.reason);
      this.#pending.clear();
    });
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
    if (activity.type === 'tool_call') {
      this.#send({ type: 'activity', activity: { ...activity, input: clip(activity.input, SHOWN_CHARS) } });
    } else if (activity.type === 'tool_result') {
      this.#send({ type: 'activity', activity: { ...activity, text: clip(activity.text, SHOWN_CHARS) } });
    } else if (this.#prose?.type === activity.type) {
      this.#prose.text += activity.text;
    } else {
      this.#flush();
      this.#prose = { ...activity };
      this.#timer = setTimeout(() => this.#flush(), COALESCE_MS);
    }
  }

  done(end: TurnEnd, detail: string, source: string | null): void {
    this.#send({ type: 'done', end, detail: clip(detail, SHOWN_CHARS), source });
  }

  /** Ends an operation of a repository task. */
  answer(message: TaskAnswer): void {
    this.#send(message);
  }

  receive(answer: Extract<RefereeMessage, { id: number }>): void {
    const request = this.#pending.get(answer.id);
    this.#pending.delete(answer.id);
    if (answer.type === 'reply') request?.resolve(answer.result);
    else request?.reject(new Error(answer.message));
  }

  #ask(message: Extract<RunnerMessage, { id: number }>): Promise<unknown> {
    this.#turn?.throwIfAborted();
    this.#send(message);
    const request = Promise.withResolvers();
    this.#pending.set(message.id, request);
    return request.promise;
  }

  #send(message: RunnerMessage | TaskAnswer): void {
    this.#flush();
    const frame = JSON.stringify(message);
    if (Buffer.byteLength(frame) > MOST_FRAME_BYTES) throw new Error('That is too much to send at once.');
    this.#write(frame);
  }

  #flush(): void {
    if (!this.#prose) return;
    const { type, text: whole } = this.#prose;
    this.#prose = null;
    clearTimeout(this.#timer);
    for (const text of whole.match(TEXT_PIECE) ?? [])
      this.#send({ type: 'activity', activity: { type, text } });
  }
}

function checkSize(source: string): void {
  if (source.length > LIMITS.sourceChars) {
    throw new Error(`A source may hold at most ${LIMITS.sourceChars} characters.`);
  }
}
