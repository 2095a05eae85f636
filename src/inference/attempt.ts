import { messageOf } from '#core/errors.ts';
import { parseJson } from '#core/value/untyped-json.ts';
import { diagnose, troubleIn } from './diagnose.ts';
import { DONE, readEvents } from './events.ts';
import type { Settlement } from './ledger-port.ts';
import type { Patience } from './patience.ts';
import type { Reply } from './protocols/protocol.ts';
import { Trouble } from './trouble.ts';
import { estimateTokens, NO_TOKENS } from './usage.ts';

export interface Sending {
  send(signal: AbortSignal): Promise<Response>;
  reply: Reply;
  /** Nothing that the model wrote is in the request. */
  first: boolean;
  /** The limit that the provider was given for this reply. */
  outputTokens: number;
  patience: Patience;
  onOutput(frames: string[]): void;
}

export interface SendingResult {
  trouble: Trouble | null;
  usage: Omit<Settlement, 'end' | 'failure'>;
}

/** A piece of a stream is a token or more, apart from those that open and close its parts. */
const PIECES_PER_TOKEN = 2;
const SPARE_PIECES = 100;

/** Sends a request to its provider once. Reports failures in its result, and never throws. */
export async function attempt(options: Sending): Promise<SendingResult> {
  const { send, reply, first, patience } = options;
  let stage: 'sent' | 'refused' | 'accepted' = 'sent';
  try {
    const response = await patience.race(send(patience.signal));
    if (!response.ok) {
      stage = 'refused';
      const text = await patience.race(response.text()).catch(() => '');
      throw diagnose(response.status, parseJson(text) ?? text, first, response.headers);
    }
    stage = 'accepted';
    await relay(response, options);
    const writtenTokens = estimateTokens(JSON.stringify(reply.whole()).length);
    return { trouble: null, usage: reply.report() ?? { tokens: null, writtenTokens } };
  } catch (error) {
    const trouble = asTrouble(error, stage === 'accepted' ? 'cut' : 'unreachable');
    const billable =
      trouble.kind === 'unparsable' ||
      (stage === 'accepted' && trouble.kind !== 'not_an_api') ||
      (stage === 'sent' && patience.signal.aborted);
    const report = reply.report();
    const usage = !billable
      ? { tokens: NO_TOKENS }
      : report && reply.stop
        ? report
        : { ...report, tokens: null, partial: report?.tokens };
    // What has been an API until now has only failed for a moment.
    const passing = trouble.kind === 'not_an_api' && !first;
    return { trouble: passing ? new Trouble('failing', trouble.message) : trouble, usage };
  }
}

async function relay(response: Response, options: Sending): Promise<void> {
  const { reply, patience, first, outputTokens, onOutput } = options;
  let done = false;
  let pieces = 0;
  try {
    for await (const event of readEvents(patience.read(response.body))) {
      if (event === DONE) {
        done = true;
        break;
      }
      const trouble = troubleIn(event, first);
      if (trouble) throw trouble;
      const { frames, output } = reply.push(event);
      if (!output) continue;
      onOutput(frames);
      // No clock runs while a model writes, so a server that ignores the limit must be stopped here.
      if (++pieces > PIECES_PER_TOKEN * outputTokens + SPARE_PIECES) throw new Trouble('endless');
    }
  } catch (error) {
    // A connection that drops or idles after the reply's last word has lost nothing but the usage.
    if (!reply.stop) throw error;
  }
  if (pieces === 0 && !choseSilence(reply, first)) throw new Trouble('empty');
  if (!reply.stop && !reply.looksWhole(done)) throw new Trouble('cut');
}

/** A model may have nothing to add after a tool's result. Its provider then says that it stopped, and bills it. */
function choseSilence(reply: Reply, first: boolean): boolean {
  if (reply.stop !== 'finished') return reply.stop !== null;
  const report = reply.report();
  return report !== null && (report.tokens.output > 0 || !first);
}

function asTrouble(error: unknown, otherwise: Trouble['kind']): Trouble {
  if (error instanceof Trouble) return error;
  // Only arguments that the model nested without end overflow the stack here.
  if (error instanceof RangeError) return new Trouble('unparsable', error.message);
  return new Trouble(otherwise, messageOf((error instanceof Error && error.cause) || error));
}
