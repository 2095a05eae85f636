import { plural } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import type { TurnResult } from '#core/protocol/agent.ts';
import { sourceIn } from '../../files/files.ts';
import type { Agent, AgentContext } from '../agent.ts';
import { Search, type Step } from './search.ts';

/** A search lasts across turns: a further turn takes its next repair of the same faulted source. */
interface Work {
  search: Search;
  steps: AsyncGenerator<Step>;
  /** A step that an abort left unread. */
  pending: Promise<IteratorResult<Step>> | null;
  /** The file as the search last left it. Any other content is a new fault. */
  file: string;
}

const gaveUp = (detail: string): TurnResult => ({ end: 'gave_up', detail });

/** Repairs by search, with no model. */
export function createAgent({ setup, referee, files }: AgentContext): Agent {
  if (setup.work.type !== 'function') throw new Error('The baseline agent repairs only functions.');
  const { file: path, exportName, verify } = setup.work;
  let work: Work | null = null;
  const say = (text: string): void => referee.report({ type: 'text', text: `${text}\n` });

  async function repair(prompt: string, signal: AbortSignal): Promise<TurnResult> {
    const file = sourceIn(files, path);
    if (file === null) return gaveUp('The baseline agent repairs a function, and cannot write one.');
    if (!verify) return gaveUp('The baseline agent needs the verify tool. Unset CODEMODE_DISABLE_VERIFY.');
    if (work?.file !== file) {
      const search = new Search(referee, file, exportName, prompt);
      work = { search, steps: search.steps(), pending: null, file };
    }
    const aborted = new Promise<null>((resolve) =>
      signal.addEventListener('abort', () => resolve(null), { once: true }),
    );
    while (!signal.aborted) {
      const next = await Promise.race([(work.pending ??= work.steps.next()), aborted]);
      if (!next) break;
      work.pending = null;
      const tried = plural(work.search.budget.tried, 'candidate');
      if (next.done) return gaveUp(`No further edit passes the visible fixtures, after ${tried}.`);
      const step = next.value;
      if (step.type === 'stage') say(`Trying ${step.name}.`);
      if (step.type !== 'found') continue;
      const detail = `After ${tried}, this passes the visible fixtures: ${step.changes.join('; ')}.`;
      files.write(path, step.source);
      work.file = step.source;
      say(detail);
      return { end: 'finished', detail };
    }
    return { end: 'aborted', detail: 'The search was stopped.' };
  }

  return {
    turn: (prompt, signal) =>
      repair(prompt, signal).catch((error: unknown) =>
        gaveUp(
          `The search ended after ${plural(work?.search.budget.tried ?? 0, 'candidate')}: ${messageOf(error)}`,
        ),
      ),
  };
}
