import { send } from '#client/http.ts';
import type { CodeReceipt } from '#core/code/result.ts';
import { Refusal } from '#core/errors.ts';
import { call, HERE } from '#lib/page/api.ts';
import { contentOf, draftOf, draftStep, forkOf, payloadOf, type ComposeDraft } from './draft.ts';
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

/** Whether the server says that a run does not exist. */
async function isGone(id: string): Promise<boolean> {
  return (await send(HERE, 'GET', `/api/runs/${id}`)).status === 404;
}

/** A draft, and where it came from. */
interface Work {
  /** As the button that leads back to it says it. */
  name: string;
  draft: ComposeDraft;
  /** Its content before any edit. */
  original: string;
}

/** What must outlive the page. */
export interface Kept {
  work: Work;
  setAside: Work[];
}

function copyOf(name: string, draft: ComposeDraft): Work {
  return { name, draft, original: contentOf(draft) };
}

/** The compose page's steps, and what came of them. */
export class Composer {
  #work = $state<Work>(copyOf('my steps', draftOf(FIRST_STEPS)));
  receipt = $state.raw<CodeReceipt | null>(null);
  /** The run that `receipt` is a fork of. */
  parent = $state.raw<CodeReceipt | null>(null);
  /** What the user had written when an example or a fork took its place. */
  setAside = $state.raw<Work[]>([]);

  get draft(): ComposeDraft {
    return this.#work.draft;
  }

  get kept(): Kept {
    return { work: this.#work, setAside: this.setAside };
  }

  set kept({ work, setAside }: Kept) {
    this.#work = work;
    this.setAside = setAside;
  }

  fork(from: CodeReceipt): void {
    this.#open(copyOf(`my fork of ${from.title}`, forkOf(from)));
    this.receipt = from;
  }

  /** Each run is a fork of the one before, so that it can be compared with it. */
  async run(): Promise<void> {
    const { draft } = this;
    const start = (): Promise<CodeReceipt> =>
      receiptOf('/run/chain', { ...draft, steps: draft.steps.map(payloadOf) });
    const receipt = await start().catch(async (error) => {
      if (!(error instanceof Refusal && draft.parentId && (await isGone(draft.parentId)))) throw error;
      draft.parentId = undefined;
      return start();
    });
    if (draft !== this.draft) return;
    this.parent = this.receipt?.id === receipt.parentId ? this.receipt : null;
    this.receipt = receipt;
    draft.parentId = receipt.id;
  }

  async show({ name, steps, before, repeat = 1 }: Pattern): Promise<void> {
    this.#open(copyOf(`my edit of ${name}`, draftOf(steps, { repeat })));
    if (before) {
      this.receipt = await receiptOf('/run/chain', { steps: before });
      this.draft.parentId = this.receipt.id;
    }
    await this.run();
  }

  restore(work: Work): void {
    this.discard(work);
    this.#open(work);
  }

  discard(work: Work): void {
    this.setAside = this.setAside.filter((other) => other !== work);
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

  #open(work: Work): void {
    const left = $state.snapshot(this.#work) as Work;
    if (contentOf(left.draft) !== left.original) {
      const taken = this.setAside.map(({ name }) => name);
      let { name } = left;
      for (let number = 2; taken.includes(name); number++) name = `${left.name} (${number})`;
      this.setAside = [...this.setAside, { ...left, name }];
    }
    this.#work = work;
    this.receipt = this.parent = null;
  }
}
