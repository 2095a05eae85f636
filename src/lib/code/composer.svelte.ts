import { send } from '#client/http.ts';
import type { CodeReceipt } from '#core/code/result.ts';
import { Refusal } from '#core/errors.ts';
import { call, HERE } from '#lib/page/api.ts';
import { draftOf, draftStep, forkOf, payloadOf, type Draft } from './draft.ts';
import type { Pattern } from './patterns.ts';

const FIRST_STEPS = [
  { name: 'Load', body: "return ['molt', 'shed', 'grow'];" },
  { name: 'Count', body: "console.log('Got', input.length, 'words');\nreturn input.join('').length;" },
];

/** A run that fails has a receipt too, whatever its status. */
async function receiptOf(path: string, request: object): Promise<CodeReceipt> {
  const response = await send(HERE, 'POST', path, request);
  const { resultId, error } = (await response.json().catch(() => ({}))) as {
    resultId?: string;
    error?: string;
  };
  if (!resultId) throw new Refusal(error ?? `Molt answered ${response.status}.`, response.status);
  return call('GET', `/receipts/${resultId}.json`);
}

/** The compose page's steps, and what came of them. */
export class Composer {
  draft = $state() as Draft;
  receipt = $state.raw<CodeReceipt | null>(null);
  /** The run that `receipt` is a fork of. */
  parent = $state.raw<CodeReceipt | null>(null);
  /** The user's own steps, while an example has taken their place. */
  setAside = $state.raw<Draft | null>(null);

  constructor(from: CodeReceipt | null) {
    this.draft = from ? forkOf(from) : draftOf(FIRST_STEPS);
    this.receipt = from;
  }

  /** Each run is a fork of the one before, so that it can be compared with it. */
  async run(): Promise<void> {
    const { steps, ...options } = this.draft;
    const receipt = await receiptOf('/run/chain', { ...options, steps: steps.map(payloadOf) });
    this.parent = this.receipt?.id === receipt.parentId ? this.receipt : null;
    this.receipt = receipt;
    this.draft.parentId = receipt.id;
  }

  async show({ steps, before, repeat = 1 }: Pattern): Promise<void> {
    this.setAside ??= $state.snapshot(this.draft);
    this.receipt = this.parent = null;
    this.draft = draftOf(steps, { repeat });
    if (before) {
      this.receipt = await receiptOf('/run/chain', { steps: before });
      this.draft.parentId = this.receipt.id;
    }
    await this.run();
  }

  restore(): void {
    this.draft = this.setAside ?? this.draft;
    this.setAside = this.receipt = this.parent = null;
  }

  /** The model writes a step for the last output, which runs by itself and is then added. */
  async generate(prompt: string): Promise<void> {
    const input = this.receipt?.finished.at(-1)?.output;
    const { steps, message } = await receiptOf('/run/generate', { prompt, input, model: this.draft.model });
    if (!steps[0]) throw new Error(message);
    this.draft.steps.push(draftStep({ name: prompt.slice(0, 60), body: steps[0].body }));
  }

  move(index: number, by: number): void {
    this.draft.steps.splice(index + by, 0, ...this.draft.steps.splice(index, 1));
  }
}
