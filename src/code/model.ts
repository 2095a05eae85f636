import { modelName, type Model } from '#core/agent/model.ts';
import { NO_USAGE, type Usage } from '#core/agent/usage.ts';
import { Refusal } from '#core/errors.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { tokenBudgetOf } from '#core/settings/token-budget.ts';
import { ModelChat } from '#inference/model-chat.ts';
import { Ledger } from '#inference/ledger.ts';
import { chooseModel, type Inference } from '#inference/providers.ts';
import { withoutThinking } from '#core/agent/thinking.ts';
import { cappedLedger, priced } from '#runs/spending.ts';

export interface ModelQuestion {
  system?: string;
  prompt: string;
  /** For the answer. A model that is known to reason gets its usual limit, as reasoning counts too. */
  maxTokens?: number;
}

interface Account {
  model: Model;
  ledger: Ledger;
  /** How many questions go at once. Each holds a whole reply's tokens, so more would find the budget taken. */
  atOnce: number;
}

/** A code run's use of a model. It goes through the proxy, with a ledger that lasts as long as the request. */
export class RunModel {
  /** `provider/id`, once a model has been chosen. */
  name: string | null = null;
  readonly #env: Env;
  readonly #inference: Inference;
  readonly #requested: string | undefined;
  readonly #work: Promise<unknown>[] = [];
  #account: Promise<Account> | undefined;
  #closed = false;

  constructor(env: Env, inference: Inference, requested?: string) {
    this.#env = env;
    this.#inference = inference;
    this.#requested = requested;
  }

  /** Throws a Halt when there is no answer. */
  ask(question: ModelQuestion): Promise<string> {
    const answer = this.#ask(question, this.#work.length);
    this.#work.push(answer);
    return answer;
  }

  async close(): Promise<Usage> {
    this.#closed = true;
    const account = await this.#account?.catch(() => null);
    if (!account) return NO_USAGE;
    await Promise.allSettled(this.#work);
    account.ledger.close();
    return account.ledger.usage();
  }

  async #ask({ system, prompt, maxTokens }: ModelQuestion, place: number): Promise<string> {
    const { model, ledger, atOnce } = await (this.#account ??= this.#open());
    if (place >= atOnce) {
      await Promise.allSettled([this.#work[place - atOnce]]);
      if (this.#closed) throw new Halt('cancelled', 'The run has ended.');
    }
    const caps: Halt[] = [];
    const conversation = new ModelChat({
      inference: this.#inference,
      model,
      ledger: cappedLedger(this.#env, ledger, (halt) => caps.push(halt)),
      system,
      maxTokens: model.reasoning ? undefined : maxTokens,
    });
    const { text, cut } = await conversation.ask(prompt).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw caps[0] ?? new Halt(ledger.takeFailure()?.reason ?? 'model_unavailable', error.message);
    });
    if (!cut) return withoutThinking(text);
    const asked = `The reply of ${model.id} was cut off after ${maxTokens} tokens. Raise maxTokens.`;
    throw new Halt('budget', ledger.takeFailure()?.message ?? asked);
  }

  async #open(): Promise<Account> {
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
    const tokenBudget = tokenBudgetOf(this.#inference.settings);
    const atOnce = Math.max(1, Math.floor(tokenBudget / 2 / model.maxOutputTokens));
    return { model, atOnce, ledger: new Ledger({ model, tokenBudget, save() {}, onUsage() {} }) };
  }
}
