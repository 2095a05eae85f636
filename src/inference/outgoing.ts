import { fieldsOf } from '#core/value/untyped-json.ts';
import { adapt } from './adaptations.ts';
import { entryOf, makersEntry } from './catalogue.ts';
import { without, type JsonObject } from './json.ts';
import type { Reservation } from './ledger-port.ts';
import type { ModelRequest, Protocol, Target } from './protocols/protocol.ts';
import { upstreamOf, type Inference, type Outgoing } from './upstreams.ts';

/** A client's request, with all that the proxy knows of it before it knows the run's model. */
export interface Incoming extends Pick<Outgoing, 'betas' | 'session'> {
  inference: Inference;
  protocol: Protocol;
  request: ModelRequest;
}

/** Claude takes no temperature while it thinks, nor OpenAI's models while they reason, and the newest never. */
function takesTemperature(body: JsonObject, { model, entry }: Target): boolean {
  const maker = makersEntry(model.id) ?? entry;
  if (maker?.compat?.supportsTemperature === false || maker?.compat?.supportsMidConvoEffort) return false;
  if (maker?.provider === 'openai') return !maker.reasoning || model.effort === 'off';
  const thinks = ['enabled', 'adaptive'].includes(String(fieldsOf(body.thinking).type));
  return !(maker?.provider === 'anthropic' && thinks);
}

/** The request as this run's model and provider take it. */
export function outgoingOf(
  { inference, protocol, request, betas, session }: Incoming,
  { model, outputTokens, adaptations }: Reservation,
): Outgoing {
  const { service } = upstreamOf(inference, model.provider);
  const target = { model, service, entry: entryOf(service, model.id), outputTokens, session };
  const fitted = { ...protocol.fit(request.body, target), model: model.id, stream: true };
  const temperature = inference.settings.MOLT_TEMPERATURE;
  const body = takesTemperature(fitted, target)
    ? { ...(temperature !== undefined && { temperature }), ...fitted }
    : without(fitted, 'temperature', 'top_p', 'top_k');
  const changes = [...(model.images === false ? ['images'] : []), ...adaptations.applied];
  return adapt({ api: protocol.api, body, betas, session }, changes);
}
