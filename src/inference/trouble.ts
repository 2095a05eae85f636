import type { Model } from '#core/agent/model.ts';
import type { Settings } from '#core/settings/settings.ts';
import type { ModelFailure } from './ledger-port.ts';
import { MOST_RETRIES } from './retry.ts';
import { nameUpstream, quoteUpstream, type Upstream } from './upstreams.ts';

interface Facts {
  model: string;
  key: string;
  url: string;
  wait: string;
}

interface TroubleKind {
  /** Infinity waits for as long as MOLT_MODEL_WAIT_MS allows. */
  retries: number;
  /** Null where the model's own output is shown to be the cause: the turn ends, and the run goes on. */
  reason: ModelFailure['reason'] | null;
  /** What the provider did, and what to do next. */
  words(facts: Facts): [cause: string, fix: string];
}

const outage = (retries: number, words: TroubleKind['words']): TroubleKind => ({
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
    `If ${model} cannot call tools, use --edit-format whole; otherwise ${PICK_ANOTHER}.`,
  ]),
  rejected: outage(0, () => [
    'refused a request',
    'Its words do not show that the model was at fault. Run it again, or pick another provider with --model.',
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
  empty: outage(MOST_RETRIES, () => ['sent an empty reply', 'Try again later, or look at its logs.']),
  full_context: {
    retries: 0,
    reason: 'budget',
    words: ({ model }) => [`says that the conversation has outgrown the context of ${model}`, ''],
  },
  endless: {
    retries: 0,
    reason: 'budget',
    words: ({ model }) => [
      `let ${model} write on far past its limit for one reply, MOLT_MAX_OUTPUT_TOKENS`,
      '',
    ],
  },
  unparsable: { retries: 1, reason: null, words: () => ['could not deliver what the model wrote', ''] },
  declined: { retries: 0, reason: null, words: () => ['refused the conversation for its content', ''] },
} satisfies Record<string, TroubleKind>;

/** One try gone wrong. The message is the provider's own words, and may hold a key. */
export class Trouble extends Error {
  readonly kind: keyof typeof TROUBLES;
  readonly retryAfterMs: number | null;
  /** The HTTP status that the provider gave or named, or 0. */
  readonly status: number;

  constructor(kind: keyof typeof TROUBLES, message = '', status = 0, retryAfterMs: number | null = null) {
    super(message);
    this.kind = kind;
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }

  /** The provider's words, to end a sentence with. Empty if it gave none. */
  quote(settings: Settings, upstream: Upstream): string {
    return this.message && ` (${quoteUpstream(settings, upstream, this.message)})`;
  }

  explain(settings: Settings, upstream: Upstream, { id }: Model): string {
    const { keySetting, urlSetting } = upstream;
    const wait = `${settings.MOLT_MODEL_WAIT_MS / 1000} s`;
    const [cause, fix] = TROUBLES[this.kind].words({ model: id, key: keySetting, url: urlSetting, wait });
    return `${nameUpstream(settings, upstream)} ${cause}${this.quote(settings, upstream)}. ${fix}`.trim();
  }
}
