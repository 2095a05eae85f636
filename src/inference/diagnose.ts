import { getOverflowPatterns } from '@earendil-works/pi-ai/utils/overflow';
import { fieldsOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import { isFields, type Fields } from '#core/value/value.ts';
import { Trouble } from './trouble.ts';

// Providers share no error codes, so their errors are told apart by status and wording.

/** Servers that parse tool calls themselves report a malformed one as their own error. */
const UNPARSABLE =
  /(pars(e|ing)|invalid|malformed) (the )?(tool|function)[ _]call(?![ _]?id)|failed to parse input|tool_use_failed|failed to call a function|tool call validation|XML syntax error|does not match the expected .*format|invalid diff/i;
const DECLINED =
  /moderation|flagged|content[_ ](filter|policy|management)|usage polic|ResponsibleAI|prohibited_content|cyber_policy/i;
const QUOTA =
  /insufficient_quota|exceeded your current quota|credit|billing|daily free allocation|usage limits/i;
/** Anthropic reports these as a plain 400. Anchored, as a 400 may also quote what the model wrote. */
const QUOTA_AS_400 = /^(Your credit balance is too low|You have reached your specified [\w ]*usage limits)/;
/** The request alone is over a limit for each minute, so no wait lets it through. */
const OVER_THE_RATE = /request too large.*per min/i;
/** Bedrock's "Too many tokens, please wait" would otherwise read as a full context. */
const RATE_LIMIT = /rate.limit|too many requests|throttl|too many tokens(, please wait| per)/i;
/** Gemini reports this as a plain 400. */
const KEY_AS_400 = /^(API key not valid|Please pass a valid API key)/;
const NO_MODEL = /no such model|model.{0,80}(not.found|not exist|deprecated|decommissioned|retired)/i;
const BUSY = /loading|busy|queue|no slot|overloaded|capacity/i;
const OVERFLOW = [...getOverflowPatterns(), /exceeded this model context window|max_tokens.* is too large/i];

const MOST_ERROR_CHARS = 4_000;

/** The statuses that go with the errors that arrive in a stream, which has none of its own. */
const STATUSES: [number, RegExp][] = [
  [400, /invalid_request|invalid_prompt|context_length/],
  [401, /authentication/],
  [429, /rate_limit|too_many_requests|insufficient_quota/],
  [529, /overloaded/],
];

export function textOfPage(html: string): string {
  return html
    .slice(0, MOST_ERROR_CHARS)
    .replace(/<(script|style)\b[^]*?(<\/\1>|$)|<[^>]*>?/gi, ' ')
    .trim();
}

/** The words in the error shapes of OpenAI, Anthropic, Cloudflare, Gemini, OpenRouter, Ollama and vLLM. */
function errorText(body: unknown): string {
  if (Array.isArray(body)) return errorText(body[0]);
  if (!isFields(body)) return textOf(body);
  const inner = body.error ?? body.errors ?? body.description ?? body.message ?? body.detail;
  // OpenRouter's own message is "Provider returned error".
  const raw = textOf(fieldsOf(body.metadata).raw);
  const text = [errorText(inner) || JSON.stringify(body), raw && errorText(parseJson(raw) ?? raw)];
  const labels = [body.code, body.param].map(textOf).filter(Boolean);
  return text.filter(Boolean).join(': ') + (labels.length > 0 ? ` [${labels.join(', ')}]` : '');
}

function retryAfter(headers: Headers | undefined): number | null {
  const [precise, header] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  if (precise && Number(precise) >= 0) return Number(precise);
  if (!header) return null;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isFinite(ms) ? Math.max(0, ms) : null;
}

const isPassing = (status: number): boolean => status >= 500 || [408, 409, 423, 425].includes(status);

function kindOf(status: number, text: string, first: boolean, toldToWait: boolean): Trouble['kind'] {
  if (status < 400) return 'not_an_api';
  if (status === 401 || KEY_AS_400.test(text)) return 'bad_key';
  if (status === 402 || OVER_THE_RATE.test(text)) return 'quota';
  // A rate limit's message may link to the billing page, but it also names itself.
  if (status === 429) return QUOTA.test(text) && !RATE_LIMIT.test(text) ? 'quota' : 'busy';
  if (UNPARSABLE.test(text)) return 'unparsable';
  if (RATE_LIMIT.test(text) && status !== 400) return 'busy';
  if (!RATE_LIMIT.test(text) && OVERFLOW.some((pattern) => pattern.test(text)))
    return first ? 'small_context' : 'full_context';
  if (QUOTA_AS_400.test(text) || ((first || status >= 500) && QUOTA.test(text))) return 'quota';
  if (status === 404 || status === 410 || (first && NO_MODEL.test(text))) return 'no_model';
  if (isPassing(status)) {
    return toldToWait || status === 529 || (status === 503 && BUSY.test(text)) ? 'busy' : 'failing';
  }
  if (DECLINED.test(text)) return first ? 'rejected' : 'declined';
  if (status === 403) return 'bad_key';
  return first ? 'unsupported' : 'rejected';
}

/** `first` says that the request held nothing that the model wrote. */
export function diagnose(status: number, body: unknown, first: boolean, headers?: Headers): Trouble {
  const page = typeof body === 'string' && body.trimStart().startsWith('<');
  const text = page ? textOfPage(body) : errorText(body).slice(0, MOST_ERROR_CHARS);
  const waitMs = retryAfter(headers);
  // A page comes from something in front of the model, so its words say nothing of the model.
  const kind = kindOf(status, page ? '' : text, first, waitMs !== null);
  const message = [`HTTP ${status}`, text].filter(Boolean).join(': ');
  return new Trouble(page && !first && kind !== 'busy' ? 'failing' : kind, message, status, waitMs);
}

/** The trouble that an event of a 200 reply reports, if any. */
export function troubleIn(event: Fields, first: boolean): Trouble | null {
  const { errors, object, type } = event;
  const [choice] = Array.isArray(event.choices) ? event.choices : [];
  const error = event.error || fieldsOf(event.response).error || fieldsOf(choice).error;
  const failed = object === 'error' || type === 'error' || type === 'response.failed';
  if (!error && !failed && !(Array.isArray(errors) && errors.length > 0)) return null;

  const details = isFields(error) ? error : event;
  const { code } = details;
  const [named = 500] =
    STATUSES.find(([, words]) => words.test(`${textOf(details.type)} ${textOf(code)}`)) ?? [];
  const stated = typeof code === 'number' && code >= 400 && code < 600;
  return diagnose(stated ? code : named, error || event, first);
}
