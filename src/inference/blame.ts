import type { Model } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Suspicion } from './conduct.ts';
import { TOOL_PROMPT, WITH_TOOL } from './connection-test.ts';
import { exchange } from './exchange.ts';
import type { Ledger, LedgerPort, ModelFailure, Settlement } from './ledger.ts';
import { ModelChat, protocolOf } from './model-chat.ts';
import type { Inference } from './upstreams.ts';

// An agent with a shell can write requests of its own, so a provider's refusal may be its way out of a FAILED.

export interface Inquiry {
  inference: Inference;
  model: Model;
  ledger: Ledger;
  /** The same ledger, under the spending caps. */
  port: LedgerPort;
  /** See `Conduct.suspicion`. */
  knownProgram: boolean;
}

/** How a turn's last request went wrong: a failure that ends the run, or a sentence on what the agent provoked. */
export interface Blame {
  failure: ModelFailure | null;
  provoked: string;
}

const CONTROL_TOKENS = 1_024;
const FINDINGS: Record<Suspicion['did'], string> = {
  flooded: 'The provider answered Molt once the agent had stopped flooding it with requests',
  left: 'The agent did not wait for a rate limit, which then lifted',
  malformed: 'The provider answered Molt, and twice refused a request that the agent wrote',
};

/** Takes the ledger's failure. An outage stands unless the provider itself shows that the agent brought it about. */
export async function takeBlame(inquiry: Inquiry): Promise<Blame> {
  const { ledger, knownProgram } = inquiry;
  const failure = ledger.takeFailure();
  const suspicion = failure?.reason === 'model_unavailable' && ledger.conduct.suspicion(knownProgram);
  if (!suspicion) return { failure, provoked: '' };

  const confirmed = await confirms(inquiry, suspicion).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return error.status === 402 ? 'no room' : false;
  });
  const since = ledger.takeFailure();
  // With no room even for so small a question, the agent could not have gone on.
  if (confirmed === 'no room') return { failure: since ?? failure, provoked: '' };
  if (!confirmed) return { failure, provoked: '' };
  return { failure: null, provoked: `${FINDINGS[suspicion.did]}${suspicion.request.quote ?? ''}.` };
}

/** Asks a question of Molt's own in the same protocol, then sends a refused request again. Throws if the first fails. */
async function confirms({ inference, model, port }: Inquiry, { request, did }: Suspicion): Promise<boolean> {
  const { api, tools, invalid } = request;
  const seen: Settlement[] = [];
  const ledger: LedgerPort = {
    reserve: (wanted) => port.reserve(wanted),
    firstOutput: (id) => port.firstOutput(id),
    settle: (id, settlement) => (seen.push(settlement), port.settle(id, settlement)),
  };
  const setup = { inference, model: { ...model, api }, ledger, maxTokens: CONTROL_TOKENS };
  const control = new ModelChat({ ...setup, ...(tools && WITH_TOOL) });
  const { callIds, cut } = await control.ask(tools ? TOOL_PROMPT : 'Say OK.');
  if (callIds.length > 0 && !cut) await control.answer(callIds, 'ready');
  // The model is not served in the agent's protocol.
  if (seen.some(({ lesson }) => lesson?.api)) return false;
  if (did !== 'malformed' || !invalid) return true;

  try {
    await exchange({
      inference,
      ledger,
      protocol: protocolOf(api),
      request: { ...invalid.request, stream: false },
      betas: invalid.betas,
      session: randomId(),
      allowedModel: model.id,
      signal: new AbortController().signal,
      send() {},
    });
    return false;
  } catch (error) {
    if (!(error instanceof Refusal) || error.status === 402) throw error;
    return seen.at(-1)?.request?.invalid !== undefined;
  }
}
