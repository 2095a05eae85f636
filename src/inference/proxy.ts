import { readBytes } from '#core/body.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { logError } from '#core/log.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { parseJson } from '#core/value/untyped-json.ts';
import { exchange } from './exchange.ts';
import type { LedgerPort } from './ledger-port.ts';
import { errorResponse, Outlet } from './outlet.ts';
import { chat } from './protocols/chat.ts';
import { messages } from './protocols/messages.ts';
import type { Protocol } from './protocols/protocol.ts';
import { responses } from './protocols/responses.ts';
import { checkRunToken } from './token.ts';
import type { Inference } from './upstreams.ts';

export interface ProxyDeps extends Inference {
  ledgerOf(runId: string): LedgerPort;
  waitUntil(work: Promise<unknown>): void;
}

const PROTOCOLS: Record<string, Protocol> = {
  'POST /ai/v1/chat/completions': chat,
  'POST /ai/v1/messages': messages,
  'POST /ai/v1/responses': responses,
};

/** More than any agent's helpers need, and few enough that one run cannot fill the queue that all runs share. */
const MOST_OPEN_REQUESTS = 16;

/** Serves /ai/v1/*, the only way from a runner to a model. */
export async function handleProxy(request: Request, deps: ProxyDeps): Promise<Response> {
  const { headers, method, url } = request;
  const secret = deps.settings.MOLT_PROXY_SECRET;
  const token = headers.get('authorization')?.match(/^Bearer (.+)$/i)?.[1] ?? headers.get('x-api-key');
  const claims = secret && token ? checkRunToken(secret, token) : null;
  if (!claims) return errorResponse(401, "This address takes only a run's own token.");
  const protocol = PROTOCOLS[`${method} ${new URL(url).pathname}`];
  if (!protocol) return errorResponse(404, `The proxy serves only ${Object.keys(PROTOCOLS).join(', ')}.`);

  const outlet = new Outlet(request.signal);
  const serve = async (): Promise<void> => {
    try {
      const parsed = protocol.parse(await readJson(request));
      if (parsed.stream) outlet.keepAlive();
      const reply = await exchange({
        inference: deps,
        protocol,
        request: parsed,
        betas: protocol === messages ? betasOf(headers) : [],
        // A run's id is also its permalink, which is not the provider's to know.
        session: sha256(claims.run).slice(0, 32),
        ledger: deps.ledgerOf(claims.run),
        allowedModel: claims.model,
        mostOpen: MOST_OPEN_REQUESTS,
        signal: outlet.signal,
        send: (frames) => outlet.send(frames),
      });
      if (parsed.stream) outlet.send(reply.finish());
      else outlet.sendWhole(reply.whole());
    } catch (error) {
      if (error instanceof Refusal) return outlet.fail(error.status, error.message);
      logError('The model proxy failed', error, { run: claims.run });
      outlet.fail(500, "The model proxy failed. The server's log has the cause.");
    } finally {
      outlet.close();
    }
  };
  deps.waitUntil(serve());
  return outlet.response;
}

/** A beta only unlocks fields, and the protocol's allow-list decides which of those pass. */
function betasOf(headers: Headers): string[] {
  return headers.get('anthropic-beta')?.match(/[\w.-]+/g) ?? [];
}

async function readJson(request: Request): Promise<unknown> {
  const json = parseJson((await readBytes(request, LIMITS.requestBytes)).toString());
  if (json === undefined) throw new Refusal('The request is not JSON.');
  return json;
}
