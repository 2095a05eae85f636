import type { Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { attempt } from './attempt.ts';
import type { LedgerPort, Reservation } from './ledger.ts';
import { Patience } from './patience.ts';
import type { ModelRequest, Protocol } from './protocols/protocol.ts';
import { missingSettings } from './providers.ts';
import { ASK_AGAIN } from './retry.ts';
import { TROUBLES } from './trouble.ts';
import type { Inference } from './upstreams.ts';
import { NO_TOKENS } from './usage.ts';
import { HEARTBEAT_MS } from './wait-clock.ts';

export interface Exchange {
  inference: Inference;
  ledger: LedgerPort;
  protocol: Protocol;
  request: ModelRequest;
  /** The model that the caller's token names. */
  allowedModel: string;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  send(frames: string[]): void;
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 4_000;
/** On the low side for code, so that the estimate errs on the high side. */
const BYTES_PER_TOKEN = 3;

/** Carries one request to the model and its reply back, with retries. Throws a Refusal when it fails. */
export async function exchange(options: Exchange): Promise<void> {
  const { inference, ledger, protocol, request, signal, send } = options;
  const patience = new Patience(inference.settings.MOLT_MODEL_WAIT_MS, signal);
  let streamed = false;
  let delayMs = 0;
  try {
    for (let tries = 0; ; tries++) {
      // The delay comes after the reservation, so that the ledger counts it as waiting.
      const reservation = await reserve(options);
      const { id, model } = reservation;
      const heartbeat = heartbeatOf(ledger, id);
      const onOutput = (frames: string[]): void => {
        patience.renew();
        heartbeat();
        streamed ||= frames.length > 0;
        send(frames);
      };
      const result = await attempt({
        inference,
        protocol,
        request,
        reservation,
        patience,
        delayMs,
        onOutput,
      });
      const { tokens } = result;
      if ('closing' in result) {
        await ledger.settle(id, { end: 'answered', tokens, failure: null });
        return send(result.closing);
      }
      if (signal.aborted) return await ledger.settle(id, { end: 'abandoned', tokens, failure: null });

      const { trouble } = result;
      const { retries, reason } = TROUBLES[trouble.kind];
      const message = trouble.explain(inference.settings, model);
      const backoffMs = Math.min(FIRST_DELAY_MS * 2 ** tries, LONGEST_DELAY_MS);
      delayMs = Math.max(trouble.retryAfterMs ?? backoffMs, FIRST_DELAY_MS);
      const again = reservation.retries < retries && delayMs < patience.leftMs;
      const end = !again ? 'failed' : retries === Infinity ? 'queued' : 'retry';
      await ledger.settle(id, { end, tokens, failure: reason && { reason, message } });
      if (!again) throw new Refusal(message, 502);
      if (streamed) throw new Refusal(`${message} ${ASK_AGAIN}`, 502);
    }
  } finally {
    patience.stop();
  }
}

async function reserve(options: Exchange): Promise<Reservation> {
  const { inference, ledger, request } = options;
  const inputTokens = Math.ceil(Buffer.byteLength(JSON.stringify(request.body)) / BYTES_PER_TOKEN);
  const result = await ledger.reserve({ inputTokens, outputTokens: request.maxTokens });
  if (!result.ok) throw new Refusal(result.message, result.reason === 'closed' ? 401 : 402);

  const forbidden = mismatch(options, result.model);
  if (forbidden) {
    await ledger.settle(result.id, { end: 'abandoned', tokens: NO_TOKENS, failure: null });
    throw new Refusal(forbidden, 403);
  }
  // A run outlives a restart, and the settings that it began with may not.
  const message = missingSettings(inference, result.model.provider);
  if (message) {
    const failure = { reason: 'model_unavailable', message } as const;
    await ledger.settle(result.id, { end: 'failed', tokens: NO_TOKENS, failure });
    throw new Refusal(message, 502);
  }
  return result;
}

function mismatch(
  { protocol, request, allowedModel }: Exchange,
  { provider, id, api }: Model,
): string | null {
  const names = [id, `${provider}/${id}`];
  if (!names.includes(request.model) || !names.includes(allowedModel)) return `This run may use only ${id}.`;
  const passedThrough = protocol.api === 'openai-responses' && provider === 'openai-compatible';
  return api === protocol.api || passedThrough
    ? null
    : `This run's model speaks ${api}, not ${protocol.api}.`;
}

function heartbeatOf(ledger: LedgerPort, id: number): () => void {
  let sentAt = -Infinity;
  return () => {
    if (Date.now() - sentAt < HEARTBEAT_MS) return;
    sentAt = Date.now();
    // A lost heartbeat only gives the agent a little more time.
    ledger.firstOutput(id).catch(() => {});
  };
}
