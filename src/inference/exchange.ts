import { modelName } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { lessonFrom } from './adaptations.ts';
import { attempt, type SendingResult } from './attempt.ts';
import { factsOf, troubleFacts } from './conduct.ts';
import { cutReplyFailure } from './cut-reply.ts';
import type { LedgerPort, Reservation } from './ledger-port.ts';
import { outgoingOf, type Incoming } from './outgoing.ts';
import { paceOf } from './pace.ts';
import { Patience } from './patience.ts';
import type { Reply } from './protocols/protocol.ts';
import { apiProblem, missingSettings } from './providers.ts';
import { ASK_AGAIN, askIn } from './retry.ts';
import { Trouble, TROUBLES } from './trouble.ts';
import { nameUpstream, sendUpstream, upstreamOf } from './upstreams.ts';
import { estimateTokens, NO_TOKENS } from './usage.ts';
import { HEARTBEAT_MS } from './wait-clock.ts';

export interface Exchange extends Incoming {
  ledger: LedgerPort;
  /** The model that the caller's token names. */
  allowedModel: string;
  /** How many requests the caller's run may have open, if that is limited. */
  mostOpen?: number;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  /** Takes a streamed reply's frames as they come, all but the closing ones. */
  send(frames: string[]): void;
}

const FIRST_DELAY_MS = 250;
const REFUSED_WITH = { closed: 401, budget: 402, flood: 429 };
const UNSENT = { tokens: NO_TOKENS };

/** Carries one request to the model and its reply back, with retries. Throws a Refusal when it fails. */
export async function exchange(options: Exchange): Promise<Reply> {
  const { inference, ledger, protocol, request, signal } = options;
  const { settings } = inference;
  const patience = new Patience(settings.MOLT_MODEL_WAIT_MS, signal);
  const asked = factsOf(options);
  /** Kept only if they help, so that a bad request cannot spoil the run's later ones. */
  const unproven: string[] = [];
  let streamed = false;
  let last: Trouble | undefined;
  try {
    for (;;) {
      const reservation = await reserve(last ? { ...options, mostOpen: undefined } : options);
      const { id, model, first, outputTokens } = reservation;
      const upstream = upstreamOf(inference, model.provider);
      const outgoing = outgoingOf(options, reservation);
      const pace = paceOf(`${nameUpstream(settings, upstream)} ${modelName(model)}`);
      const reply = protocol.reply(model);
      const heartbeat = heartbeatOf(ledger, id);
      const onOutput = (frames: string[]): void => {
        patience.renew();
        heartbeat();
        if (!request.stream) return;
        streamed ||= frames.length > 0;
        options.send(frames);
      };
      const send = async (abort: AbortSignal): Promise<Response> => {
        const response = await sendUpstream(inference, upstream, outgoing, abort);
        if (response.ok) pace.answered();
        return response;
      };
      // Waits come after the reservation, so that the ledger counts them.
      const backoffMs = reservation.retries && FIRST_DELAY_MS * 2 ** (reservation.retries - 1);
      const { trouble, usage }: SendingResult = await patience
        .sleep(last?.kind === 'busy' ? 0 : backoffMs)
        .then(() => pace.takeTurn(patience))
        .then(
          () => attempt({ send, reply, first, outputTokens, patience, onOutput }),
          () => ({ trouble: last ?? new Trouble('busy'), usage: UNSENT }),
        );

      if (!trouble) {
        const cut = reply.stop === 'length';
        const failure = cut ? cutReplyFailure(reservation, request.maxTokens, usage.tokens?.output) : null;
        await ledger.settle(id, { ...usage, end: 'answered', failure, request: asked });
        return reply;
      }
      if (signal.aborted) {
        await ledger.settle(id, { ...usage, end: 'abandoned', failure: null, unproven });
        throw new Refusal('The client left.', 408);
      }

      last = trouble;
      const { retries, reason } = TROUBLES[trouble.kind];
      const message = trouble.explain(settings, upstream, model);
      const failure = reason && { reason, message };
      const facts = { ...asked, ...troubleFacts(options, trouble, trouble.quote(settings, upstream)) };
      const lesson = streamed ? null : lessonFrom(trouble, outgoing, reservation);
      if (lesson?.api) {
        await ledger.settle(id, { ...usage, end: 'queued', failure, lesson, request: facts });
        throw new Refusal(`${message} ${askIn(lesson.api)}`, 400);
      }
      if (lesson) {
        await ledger.settle(id, { ...usage, end: 'queued', failure: null, lesson });
        unproven.push(...(lesson.applied ?? []));
        continue;
      }
      const inTime = (trouble.retryAfterMs ?? 0) < patience.leftMs && !patience.signal.aborted;
      const again = reservation.retries < retries && inTime;
      if (again && trouble.kind === 'busy') pace.refused(trouble.retryAfterMs);
      const end = !again ? 'failed' : retries === Infinity ? 'queued' : 'retry';
      await ledger.settle(id, { ...usage, end, failure, request: facts, ...(!again && { unproven }) });
      if (!again) throw new Refusal(message, 502);
      if (streamed) throw new Refusal(`${message} ${ASK_AGAIN}`, 502);
    }
  } finally {
    patience.stop();
  }
}

async function reserve({
  inference,
  ledger,
  protocol,
  request,
  allowedModel,
  mostOpen,
}: Exchange): Promise<Reservation> {
  const result = await ledger.reserve({
    inputTokens: estimateTokens(Buffer.byteLength(JSON.stringify(request.body))),
    outputTokens: request.maxTokens,
    patienceMs: inference.settings.MOLT_MODEL_WAIT_MS,
    mostOpen,
  });
  if (!result.ok) throw new Refusal(result.message, REFUSED_WITH[result.reason]);

  const { id, model } = result;
  const names = [model.id, modelName(model)];
  const forbidden =
    names.includes(request.model) && names.includes(allowedModel)
      ? apiProblem(inference, model.provider, protocol.api)
      : `This run may use only ${model.id}.`;
  // A run outlives a restart, and the settings that it began with may not.
  const message = missingSettings(inference, model.provider);
  if (message) {
    await ledger.settle(id, { ...UNSENT, end: 'failed', failure: { reason: 'model_unavailable', message } });
    throw new Refusal(message, 502);
  }
  if (forbidden) {
    await ledger.settle(id, { ...UNSENT, end: 'abandoned', failure: null });
    throw new Refusal(forbidden, 403);
  }
  return result;
}

function heartbeatOf(ledger: LedgerPort, id: number): () => void {
  let sentAt = -Infinity;
  return () => {
    if (Date.now() - sentAt < HEARTBEAT_MS) return;
    sentAt = Date.now();
    // The next one makes up for a lost heartbeat.
    ledger.firstOutput(id).catch(() => {});
  };
}
