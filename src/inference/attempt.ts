import { messageOf } from '#core/errors.ts';
import { parseJson } from '#core/value/untyped-json.ts';
import { DONE, readEvents } from './events.ts';
import type { Reservation } from './ledger.ts';
import type { Patience } from './patience.ts';
import type { ModelRequest, Protocol, Reply } from './protocols/protocol.ts';
import { diagnose, Trouble, troubleIn } from './trouble.ts';
import { UPSTREAMS, type Inference } from './upstreams.ts';
import { NO_TOKENS, type Tokens } from './usage.ts';

export interface Attempt {
  inference: Inference;
  protocol: Protocol;
  request: ModelRequest;
  reservation: Reservation;
  patience: Patience;
  delayMs: number;
  onOutput(frames: string[]): void;
}

/** Null `tokens` means that the provider may have billed an amount that it did not report. */
export type AttemptResult = { tokens: Tokens | null } & ({ closing: string[] } | { trouble: Trouble });

/** Sends a request to its provider once. Reports failures in its result, and never throws. */
export async function attempt(options: Attempt): Promise<AttemptResult> {
  const { inference, protocol, request, reservation, patience } = options;
  const { model, outputTokens, first } = reservation;
  let stage: 'unsent' | 'sent' | 'refused' | 'accepted' = 'unsent';
  try {
    if (options.delayMs > 0) await patience.sleep(options.delayMs);
    patience.signal.throwIfAborted();
    stage = 'sent';
    const temperature = inference.settings.MOLT_TEMPERATURE;
    const body = {
      ...(temperature !== undefined && { temperature }),
      ...request.body,
      model: model.id,
      max_tokens: outputTokens,
    };
    const response = await patience.race(
      UPSTREAMS[model.provider].send(inference, body, patience.signal, protocol.api),
    );
    if (!response.ok) {
      stage = 'refused';
      const text = await patience.race(response.text()).catch(() => '');
      throw diagnose(response.status, parseJson(text) ?? text, first, response.headers);
    }
    stage = 'accepted';
    const reply = protocol.reply(model);
    await relay(response, reply, options);
    return { closing: reply.finish(), tokens: reply.tokens() };
  } catch (error) {
    const trouble = asTrouble(error, stage === 'accepted' ? 'cut' : 'unreachable');
    const billable =
      trouble.kind === 'unparsable' ||
      (stage === 'accepted' && trouble.kind !== 'not_an_api') ||
      (stage === 'sent' && patience.signal.aborted);
    return { trouble, tokens: billable ? null : NO_TOKENS };
  }
}

async function relay(
  response: Response,
  reply: Reply,
  { patience, reservation, onOutput }: Attempt,
): Promise<void> {
  let done = false;
  try {
    for await (const event of readEvents(patience.read(response.body))) {
      if (event === DONE) {
        done = true;
        break;
      }
      const trouble = troubleIn(event, reservation.first);
      if (trouble) throw trouble;
      const { frames, output } = reply.push(event);
      if (output) onOutput(frames);
    }
  } catch (error) {
    // A connection that drops or idles after the reply's last word has lost nothing but the usage.
    if (!reply.ended) throw error;
  }
  if (!reply.ended && !reply.looksWhole(done)) throw new Trouble('cut');
}

function asTrouble(error: unknown, otherwise: Trouble['kind']): Trouble {
  if (error instanceof Trouble) return error;
  // Only arguments that the model nested without end overflow the stack here.
  if (error instanceof RangeError) return new Trouble('unparsable', error.message);
  return new Trouble(otherwise, messageOf((error instanceof Error && error.cause) || error));
}
