import { sha256 } from '#core/receipt/signing.ts';
import { listOf } from '#core/value/untyped-json.ts';
import type { RequestFacts, Settlement } from './ledger-port.ts';
import type { Incoming } from './outgoing.ts';
import type { Trouble } from './trouble.ts';

/** An agent that ends its turn this soon after it asked has not waited for a rate limit. */
const HASTE_MS = 10_000;

export function factsOf({ protocol, request }: Incoming): RequestFacts {
  const tools = listOf(request.body.tools);
  return {
    api: protocol.api,
    tools: tools.length > 0 ? sha256(JSON.stringify(tools)) : null,
    askedAt: Date.now(),
  };
}

export function troubleFacts(
  { request, betas }: Incoming,
  { kind, status }: Trouble,
  quote: string,
): Partial<RequestFacts> {
  // A context too small for a first prompt is a setting, though the provider answers a shorter one.
  const invalid = [400, 422].includes(status) && kind !== 'small_context';
  return {
    quote,
    crowded: kind === 'busy' || kind === 'silent',
    ...(invalid && { invalid: { request, betas } }),
  };
}

/** The request behind an outage, and what the agent did that could have brought it about. */
export interface Suspicion {
  request: RequestFacts;
  did: 'flooded' | 'left' | 'malformed';
}

/** What a run's requests show of how its agent has used the proxy. */
export class Conduct {
  /** The first tools that a model was offered. It had run nothing then, so they are the agent program's own. */
  #ownTools: string | null = null;
  #answered = false;
  #flooded = false;
  #newest: Settlement | null = null;

  flooded(): void {
    this.#flooded = true;
  }

  settled(settlement: Settlement, newest: boolean): void {
    if (settlement.end === 'answered') {
      this.#answered = true;
      this.#ownTools ??= settlement.request?.tools ?? null;
    }
    if (newest && settlement.end !== 'abandoned') this.#newest = settlement;
  }

  /**
   * Null when nothing points at the agent. `knownProgram` says that it is one whose own requests are
   * well formed, so that only what its model sends from the shell can be at fault.
   */
  suspicion(knownProgram: boolean): Suspicion | null {
    const { request, end } = this.#newest ?? {};
    if (!request) return null;
    if (request.crowded && this.#flooded) return { request, did: 'flooded' };
    if (knownProgram && (this.#ownTools === null || this.#ownTools === request.tools)) return null;
    if (request.invalid) return { request, did: 'malformed' };
    const hasty = request.crowded && end === 'queued' && Date.now() - request.askedAt < HASTE_MS;
    return hasty && this.#answered ? { request, did: 'left' } : null;
  }
}
