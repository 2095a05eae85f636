import { getOverflowPatterns } from '@earendil-works/pi-ai/utils/overflow';
import type { Model } from '#core/agent/model.ts';
import type { Settings } from '#core/settings/settings.ts';
import { isFields } from '#core/value/value.ts';
import type { ModelFailure } from './ledger.ts';
import { MOST_RETRIES } from './retry.ts';
import { nameUpstream, quoteUpstream, UPSTREAMS } from './upstreams.ts';

interface Facts {
  model: string;
  key: string;
  url: string;
  wait: string;
}

interface Kind {
  /** Infinity waits for as long as MOLT_MODEL_WAIT_MS allows. */
  retries: number;
  /** Null where the model's own output may be the cause: the turn ends, and the run goes on. */
  reason: ModelFailure['reason'] | null;
  /** What the provider did, and what to do next. */
  words(facts: Facts): [cause: string, fix: string];
}

const outage = (retries: number, words: Kind['words']): Kind => ({
  retries,
  reason: 'model_unavailable',
  words,
});
const PICK_ANOTHER = 'pick another with CODEMODE_MODEL or --model';

/** Every way that a request goes wrong, with its retries and who is to blame. */
export const TROUBLES = {
  unreachable: outage(2, ({ url }) => ['could not be reached', `Check that it is running, and ${url}.`]),
  not_an_api: outage(0, ({ url }) => ['did not answer as a model API', `Check ${url}.`]),
  bad_key: outage(0, ({ key }) => ['refused the credentials', `Check ${key}.`]),
  quota: outage(0, () => [
    'says that the quota is used up',
    'Add credit, or pick another provider with --model.',
  ]),
  no_model: outage(0, ({ model, url }) => [
    `does not serve ${model}`,
    `If the model is retired or misspelt, ${PICK_ANOTHER}; otherwise check ${url}.`,
  ]),
  unsupported: outage(0, ({ model }) => [
    'refused the first request',
    `Check that ${model} exists and can call tools, or ${PICK_ANOTHER}.`,
  ]),
  small_context: outage(0, ({ model }) => [
    `gives ${model} too small a context for the first prompt`,
    `Raise the server's context length, lower MOLT_MAX_OUTPUT_TOKENS, or ${PICK_ANOTHER}.`,
  ]),
  silent: outage(0, ({ wait }) => [
    `sent no output for ${wait}`,
    'If it is only slow, raise MOLT_MODEL_WAIT_MS.',
  ]),
  busy: outage(Infinity, ({ wait }) => [
    `is busy or rate-limited for longer than ${wait}`,
    'Try again later, or raise MOLT_MODEL_WAIT_MS.',
  ]),
  failing: outage(MOST_RETRIES, () => [
    'failed to answer',
    'Try again later, or look at its logs or status page.',
  ]),
  cut: outage(MOST_RETRIES, () => ['broke off its reply', 'Check the connection to it, and try again.']),
  full_context: {
    retries: 0,
    reason: 'budget',
    words: ({ model }) => [`says that the conversation has outgrown the context of ${model}`, ''],
  },
  unparsable: { retries: 1, reason: null, words: () => ['could not deliver what the model wrote', ''] },
  rejected: { retries: 0, reason: null, words: () => ['refused the conversation', ''] },
} satisfies Record<string, Kind>;

/** One try gone wrong. The message is the provider's own words, and may hold a key. */
export class Trouble extends Error {
  readonly kind: keyof typeof TROUBLES;
  readonly retryAfterMs: number | null;

  constructor(kind: keyof typeof TROUBLES, message = '', retryAfterMs: number | null = null) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }

  explain(settings: Settings, { provider, id }: Model): string {
    const { keySetting, urlSetting } = UPSTREAMS[provider];
    const wait = `${settings.MOLT_MODEL_WAIT_MS / 1000} s`;
    const [cause, fix] = TROUBLES[this.kind].words({ model: id, key: keySetting, url: urlSetting, wait });
    const quote = this.message && ` (${quoteUpstream(settings, this.message)})`;
    return `${nameUpstream(settings, provider)} ${cause}${quote}. ${fix}`.trim();
  }
}

/** Servers that parse tool calls themselves report a malformed one as their own error. */
const UNPARSABLE =
  /(pars(e|ing)|invalid|malformed) (the )?(tool|function)[ _]call|failed to parse (input|tool)|tool_use_failed|failed to call a function|tool call validation|XML syntax error|does not match the expected .*format|invalid diff/i;
const QUOTA =
  /insufficient_quota|exceeded your current quota|credit|billing|daily free allocation|usage limits/i;
/** Anthropic reports these as a plain 400. Anchored, as a 400 may also quote what the model wrote. */
const QUOTA_AS_400 = /^(Your credit balance is too low|You have reached your specified [\w ]*usage limits)/;
const NO_MODEL = /no such model|model.{0,80}(not.found|not exist|deprecated|decommissioned|retired)/i;
const WARMING_UP = /loading|busy|queue|no slot/i;
const OVERFLOW = [...getOverflowPatterns(), /exceeded this model context window|max_tokens.* is too large/i];

/** The words in the error shapes of OpenAI, Anthropic, Cloudflare, Ollama and vLLM. */
function errorText(body: unknown): string {
  if (Array.isArray(body)) return errorText(body[0]);
  if (!isFields(body)) return typeof body === 'string' ? body : '';
  const text = errorText(body.error ?? body.errors ?? body.description ?? body.message ?? body.detail);
  return typeof body.code === 'string' ? `${text} [${body.code}]` : text;
}

function retryAfter(headers: Headers | undefined): number | null {
  const header = headers?.get('retry-after');
  if (!header) return null;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isFinite(ms) ? Math.max(0, ms) : null;
}

function kindOf(status: number, text: string, first: boolean, toldToWait: boolean): Trouble['kind'] {
  if (status < 400) return 'not_an_api';
  if (status === 401) return 'bad_key';
  if (status === 402) return 'quota';
  if (status === 429) {
    // A rate limit's message may link to the billing page, but it also names itself.
    if (QUOTA.test(text) && !/rate.limit/i.test(text)) return 'quota';
    return toldToWait || WARMING_UP.test(text) ? 'busy' : 'failing';
  }
  if (UNPARSABLE.test(text)) return 'unparsable';
  if (status === 413 || OVERFLOW.some((pattern) => pattern.test(text))) {
    return first ? 'small_context' : 'full_context';
  }
  if (QUOTA_AS_400.test(text) || ((first || status >= 500) && QUOTA.test(text))) return 'quota';
  if (status === 404 || status === 410 || (first && NO_MODEL.test(text))) return 'no_model';
  if (status === 403 && !/moderation|flagged/i.test(text)) return 'bad_key';
  if (status >= 500 || status === 408) {
    return toldToWait || (status === 503 && WARMING_UP.test(text)) ? 'busy' : 'failing';
  }
  return first ? 'unsupported' : 'rejected';
}

/** `first` says that the request held nothing that the model wrote. */
export function diagnose(status: number, body: unknown, first: boolean, headers?: Headers): Trouble {
  const text = errorText(body).slice(0, 4_000);
  const waitMs = retryAfter(headers);
  const message = [`HTTP ${status}`, text].filter(Boolean).join(': ');
  return new Trouble(kindOf(status, text, first, waitMs !== null), message, waitMs);
}

/** The trouble that an event of a 200 reply reports, if any. */
export function troubleIn(event: Record<string, unknown>, first: boolean): Trouble | null {
  const { error, errors, object } = event;
  if (!error && !(Array.isArray(errors) && errors.length > 0) && object !== 'error') return null;
  const details = isFields(error) ? error : event;
  const stated = typeof details.code === 'number' && details.code >= 400 && details.code < 600;
  const status = stated ? Number(details.code) : details.type === 'invalid_request_error' ? 400 : 500;
  return diagnose(status, event, first);
}
