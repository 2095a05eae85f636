import * as z from 'zod';
import { modelName, type Model } from '#core/agent/model.ts';
import { NO_USAGE, type Usage } from '#core/agent/usage.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { readEvents } from '#inference/events.ts';
import { Ledger, type LedgerPort } from '#inference/ledger.ts';
import { chooseModel, type Inference } from '#inference/providers.ts';
import { handleProxy } from '#inference/proxy.ts';
import { ASK_AGAIN } from '#inference/retry.ts';
import { signRunToken } from '#inference/token.ts';
import { cappedLedger, priced } from '#runs/spending.ts';

export interface Question {
  system?: string;
  prompt: string;
  maxTokens: number;
}

/** What matters here of an event, in either protocol. */
const eventSchema = z.object({
  error: z.object({ message: z.string() }).optional(),
  choices: z.array(z.object({ delta: z.object({ content: z.string().nullish() }) })).optional(),
  delta: z.object({ text: z.string().optional() }).optional(),
});

/** A code run's use of a model. It goes through the proxy, with a ledger that lasts as long as the request. */
export class RunModel {
  /** `provider/id`, once a model has been chosen. */
  name: string | null = null;
  readonly #env: Env;
  readonly #inference: Inference;
  readonly #requested: string | undefined;
  readonly #work: Promise<unknown>[] = [];
  #account: Promise<{ model: Model; ledger: Ledger }> | undefined;

  constructor(env: Env, inference: Inference, requested?: string) {
    this.#env = env;
    this.#inference = inference;
    this.#requested = requested;
  }

  /** Throws a Halt when there is no answer. */
  async ask(question: Question): Promise<string> {
    const { model, ledger } = await (this.#account ??= this.#open());
    const caps: Halt[] = [];
    const capped = cappedLedger(this.#env, ledger, (halt) => caps.push(halt));
    for (;;) {
      const { text, error } = await this.#send(model, capped, question);
      if (caps[0]) throw caps[0];
      if (error === undefined) return text;
      // The ledger counts the retries, and the proxy stops asking for them.
      if (!error.endsWith(ASK_AGAIN))
        throw new Halt(ledger.takeFailure()?.reason ?? 'model_unavailable', error);
    }
  }

  async close(): Promise<Usage> {
    const account = await this.#account?.catch(() => null);
    if (!account) return NO_USAGE;
    await Promise.all(this.#work);
    account.ledger.close();
    return account.ledger.usage();
  }

  async #open(): Promise<{ model: Model; ledger: Ledger }> {
    const chosen = await chooseModel(this.#inference, this.#requested).catch((error) => {
      throw error instanceof Refusal ? new Halt('model_unavailable', error.message) : error;
    });
    if (!chosen)
      throw new Halt(
        'model_unavailable',
        'No model is configured. Set CODEMODE_PROVIDER, or name a `model`.',
      );
    const model = await priced(this.#env, chosen);
    this.name = modelName(model);
    const tokenBudget = this.#inference.settings.MOLT_TOKEN_BUDGET;
    return { model, ledger: new Ledger({ model, tokenBudget, save() {}, onUsage() {} }) };
  }

  async #send(
    model: Model,
    ledger: LedgerPort,
    { system, prompt, maxTokens }: Question,
  ): Promise<{ text: string; error?: string }> {
    const { MOLT_PROXY_SECRET = '', MOLT_TOKEN_BUDGET } = this.#inference.settings;
    const token = await signRunToken(MOLT_PROXY_SECRET, {
      run: randomId(),
      model: model.id,
      budget: MOLT_TOKEN_BUDGET,
    });
    const user = { role: 'user', content: prompt };
    const [path, conversation] =
      model.api === 'anthropic-messages'
        ? ['messages', { system, messages: [user] }]
        : ['chat/completions', { messages: system ? [{ role: 'system', content: system }, user] : [user] }];
    const request = new Request(`http://molt/ai/v1/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ model: model.id, stream: true, max_tokens: maxTokens, ...conversation }),
    });
    const response = await handleProxy(request, {
      ...this.#inference,
      ledgerOf: () => ledger,
      waitUntil: (work) => void this.#work.push(work),
    });

    let text = '';
    let failure: string | undefined;
    for await (const event of readEvents(response.body as ReadableStream<Uint8Array>)) {
      const { error, choices, delta } = eventSchema.safeParse(event).data ?? {};
      failure ??= error?.message;
      text += choices?.[0]?.delta.content ?? delta?.text ?? '';
    }
    return { text, error: failure };
  }
}
