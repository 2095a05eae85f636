import type { Api } from '#core/agent/model.ts';
import { showCount } from '#core/text/figures.ts';
import { fieldsOf, listOf } from '#core/value/untyped-json.ts';
import { without, type JsonObject } from './json.ts';
import type { Reservation, Settlement } from './ledger-port.ts';
import type { Trouble } from './trouble.ts';
import type { Outgoing } from './upstreams.ts';

// No catalogue knows every gateway. When a refusal names something that a request can do without, the
// proxy changes that and asks again, once, and keeps the change for the rest of the run.

interface Adaptation {
  /** Matches a refusal that calls for it. */
  cue: RegExp;
  /** Ends the sentence "The provider refused a request, so Molt…". */
  does: string;
  apply(outgoing: Outgoing): Outgoing;
  /** It would undo the run's effort, so a run that has one ends as ERROR instead. */
  dropsEffort?: boolean;
}

type Rewrite = (fields: JsonObject) => JsonObject;

const inBody =
  (change: Rewrite): Adaptation['apply'] =>
  (outgoing) => ({ ...outgoing, body: change(outgoing.body) });

/** Changes each item of the lists with these names. */
const inEach =
  (lists: string[], change: Rewrite): Rewrite =>
  (fields) => {
    const present = lists.filter((name) => Array.isArray(fields[name]));
    return {
      ...fields,
      ...Object.fromEntries(present.map((name) => [name, listOf(fields[name]).map(change)])),
    };
  };

const inMessages = (change: Rewrite): Rewrite => inEach(['messages', 'input'], change);

/** Changes each part of each message, those of a tool's result included. */
function inParts(change: Rewrite): Rewrite {
  const inContent: Rewrite = inEach(['content', 'output'], (part) => inContent(change(part)));
  return (body) => inEach(['system'], change)(inMessages(inContent)(body));
}

/** A name that is also a plain word counts only where it is quoted, or said to be a parameter. */
function naming(name: string): string {
  const marked = `['"\`[.]${name}\\b|\\b${name}['"\`\\]:.]|(param\\w*|field|argument\\w*|property|supplied):? ${name}\\b`;
  return /_|temperature/.test(name) ? `\\b${name}\\b` : marked;
}

/** Such a refusal wants what it names, or finds fault with a part of the conversation. */
const NOT_UNWANTED = '^(?!.*(is missing|passed back|thinking.? block))';

function leavingOut(name: string, change: Rewrite = (body) => without(body, name)): [string, Adaptation] {
  return [
    name,
    {
      cue: new RegExp(`${NOT_UNWANTED}.*(${naming(name)})`, 'is'),
      does: `leaves out ${name}`,
      apply: inBody(change),
    },
  ];
}

const dropping =
  (name: string): Rewrite =>
  (fields) =>
    without(fields, name);

/** Google's documented stand-in, for a call whose signature the agent did not keep. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };
const NO_IMAGE = '(An image was left out, as this model takes none.)';

export const ADAPTATIONS: Record<string, Adaptation> = {
  limit_name: {
    cue: /^(?!.*(too large|at most|less than|range)).*\bmax_(completion_)?tokens\b/is,
    does: 'uses the other name for the output limit',
    apply(outgoing) {
      const { max_tokens, max_completion_tokens, ...body } = outgoing.body;
      if (outgoing.api !== 'openai-completions') return outgoing;
      return {
        ...outgoing,
        body: { ...body, max_tokens: max_completion_tokens, max_completion_tokens: max_tokens },
      };
    },
  },
  thought_signature: {
    cue: /missing a .?thought_signature/i,
    does: 'marks tool calls that have lost their thought signature',
    apply: inBody(
      inMessages(
        inEach(['tool_calls'], (call) => ({ ...call, extra_content: call.extra_content ?? UNSIGNED })),
      ),
    ),
  },
  reasoning_required: {
    cue: /reasoning_content.*(passed back|missing)|missing.*reasoning_content/i,
    does: 'sends empty reasoning where a reply had none',
    apply: inBody(
      inMessages((message) =>
        message.role === 'assistant' ? { reasoning_content: '', ...message } : message,
      ),
    ),
  },
  block_binding: {
    cue: /bound to a different conversation/i,
    does: 'lets it drop thinking from before the agent changed the conversation',
    apply(outgoing) {
      if (outgoing.api !== 'anthropic-messages') return outgoing;
      const block_binding = { prefix_mismatch_behavior: 'drop_block' };
      const thinking = { type: 'adaptive', ...fieldsOf(outgoing.body.thinking), block_binding };
      const betas = [...new Set([...outgoing.betas, 'thinking-binding-controls-2026-08-01'])];
      return { ...outgoing, betas, body: { ...outgoing.body, thinking } };
    },
  },
  betas: {
    cue: /unexpected value.*anthropic-beta|invalid beta/i,
    does: 'leaves out the anthropic-beta header',
    apply: (outgoing) => ({ ...outgoing, betas: [] }),
  },
  images: {
    cue: /\bimage|vision|multi-?modal/i,
    does: 'leaves out images',
    apply: inBody(
      inParts((part) => {
        if (part.type === 'input_image') return { type: 'input_text', text: NO_IMAGE };
        return part.type === 'image' || part.type === 'image_url' ? { type: 'text', text: NO_IMAGE } : part;
      }),
    ),
  },
  developer: {
    cue: /\bdeveloper\b/i,
    does: 'sends the developer role as system',
    apply: inBody(
      inMessages((message) => (message.role === 'developer' ? { ...message, role: 'system' } : message)),
    ),
  },
  ...Object.fromEntries([
    ...['temperature', 'top_p', 'top_k', 'seed', 'stop', 'frequency_penalty', 'presence_penalty'].map(
      (name) => leavingOut(name),
    ),
    ...['stream_options', 'parallel_tool_calls', 'store', 'prompt_cache_key', 'context_management'].map(
      (name) => leavingOut(name),
    ),
    ...['reasoning_content', 'reasoning_details', 'reasoning', 'thinking_blocks'].map((name) =>
      leavingOut(name, inMessages(dropping(name))),
    ),
    ...['eager_input_streaming', 'defer_loading'].map((name) =>
      leavingOut(name, inEach(['tools'], dropping(name))),
    ),
    leavingOut(
      'strict',
      inEach(['tools'], (tool) => ({
        ...without(tool, 'strict'),
        function: tool.function && without(fieldsOf(tool.function), 'strict'),
      })),
    ),
    leavingOut('cache_control', (body) => {
      const unmarked = dropping('cache_control');
      return inParts(unmarked)(inEach(['tools'], unmarked)(unmarked(body)));
    }),
    leavingOut('summary', (body) => ({
      ...body,
      reasoning: body.reasoning && without(fieldsOf(body.reasoning), 'summary'),
    })),
    leavingOut('include'),
    ['reasoning_request', { ...leavingOut('reasoning')[1], dropsEffort: true }],
    leavingOut('stream', (body) => without(body, 'stream', 'stream_options')),
    ...['reasoning_effort', 'output_config', 'thinking'].map((name) => [
      name,
      { ...leavingOut(name)[1], dropsEffort: true },
    ]),
  ]),
};

export function adapt(outgoing: Outgoing, names: string[]): Outgoing {
  return names.reduce((adapted, name) => ADAPTATIONS[name]?.apply(adapted) ?? adapted, outgoing);
}

/** With less room than this for a reply, it is the context that is full. */
const LEAST_OUTPUT_LIMIT = 1_024;
const NAMES_THE_LIMIT =
  /max(imum)?[ _](completion[ _]|output[ _]|new[ _])?tokens|in the (completion|output)/i;
const TOO_MUCH = /too large|at most|less than|range|exceed|maximum|afford|reduce/i;

/** A lower limit for the reply, if the refusal says that this one is too high. */
function lowerLimit(text: string, sent: number): number | null {
  if (!NAMES_THE_LIMIT.test(text) || !TOO_MUCH.test(text)) return null;
  const numbers = Array.from(text.matchAll(/\d+(,\d{3})*/g), ([digits]) =>
    Number(digits.replaceAll(',', '')),
  );
  const named = Math.max(...numbers.filter((number) => number < sent && number >= LEAST_OUTPUT_LIMIT));
  // A context's size is no limit for the reply alone, so that takes a few tries.
  const limit = named > 0 && !/context/i.test(text) ? named : Math.floor(sent / 2);
  return limit >= LEAST_OUTPUT_LIMIT ? limit : null;
}

/** The protocol to turn to, when the model needs Responses, or its gateway has none. */
function otherApi({ status, message }: Trouble, api: Api, first: boolean): Api | null {
  if (api === 'openai-completions')
    return /\/responses\b|responses (api|endpoint)/i.test(message) ? 'openai-responses' : null;
  const absent = [404, 405, 501].includes(status) || /chat.completions/i.test(message);
  return api === 'openai-responses' && first && absent ? 'openai-completions' : null;
}

/** What to change after this refusal of `sent`, or null when nothing would help. */
export function lessonFrom(
  trouble: Trouble,
  sent: Outgoing,
  { model, adaptations, outputTokens, first }: Reservation,
): Settlement['lesson'] | null {
  const { kind, status, message } = trouble;
  if (status < 400 || ['busy', 'bad_key', 'declined', 'unparsable'].includes(kind)) return null;
  const saying = (does: string): string => `The provider refused a request, so Molt ${does}.`;

  const api = otherApi(trouble, sent.api, first);
  // Once it has turned to one protocol, a run does not turn back.
  if (api && adaptations.api !== sent.api) return { api, note: saying(`asks the agent to use ${api}`) };
  const outputLimit = lowerLimit(message, outputTokens);
  if (outputLimit) return { outputLimit, note: saying(`limits replies to ${showCount(outputLimit)} tokens`) };
  // llama.cpp refuses an image, or a role that its template lacks, with a 500.
  if (!['unsupported', 'rejected'].includes(kind) && !/support/i.test(message)) return null;

  const before = JSON.stringify(sent);
  const found = Object.entries(ADAPTATIONS).find(
    ([name, { cue, apply, dropsEffort }]) =>
      !adaptations.applied.includes(name) &&
      !(dropsEffort && model.effort) &&
      cue.test(message) &&
      JSON.stringify(apply(sent)) !== before,
  );
  return found ? { applied: [found[0]], note: saying(found[1].does) } : null;
}
