import type { ConnectionTest } from '#core/api/connection-test.ts';
import type { Model, Provider } from '#core/agent/model.ts';
import { Refusal } from '#core/errors.ts';
import { TOKEN_BUDGETS } from '#core/settings/token-budget.ts';
import { ModelChat, type Setup } from './model-chat.ts';
import { Ledger } from './ledger.ts';
import { chooseModel, defaultModelOf, listModels } from './providers.ts';
import { extractCalls } from '#core/agent/text-calls.ts';
import { nameUpstream, upstreamOf, type Inference } from './upstreams.ts';

/** Someone is watching, so it waits less than a run would. */
const SILENCE_MS = 60_000;
const TIMEOUT_MS = 180_000;

const READ = {
  name: 'read',
  description: 'Read a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};
export const WITH_TOOL = { system: 'Act by calling tools.', tools: [READ] };
export const TOOL_PROMPT =
  'Call the read tool with the path notes.txt, then tell me the word that the file holds.';
const NAMES_TOOLS = /tool|function/i;

/** The model that a run would get, or the first of several that the provider offers. */
async function modelToTry(inference: Inference, provider: Provider, id?: string): Promise<Model> {
  const chosen =
    id ?? defaultModelOf(inference, provider) ?? (await listModels(inference, provider))[0] ?? '';
  return (await chooseModel(inference, `${provider}/${chosen}`)) as Model;
}

/** Null when the model can call tools, and otherwise what showed that it cannot. */
async function toolProblem(setup: Setup, ledger: Ledger): Promise<string | null> {
  const conversation = new ModelChat({ ...setup, ...WITH_TOOL });
  let answer;
  try {
    answer = await conversation.ask(TOOL_PROMPT);
  } catch (error) {
    const failure = ledger.takeFailure();
    if (!(error instanceof Refusal) || setup.signal?.aborted) throw error;
    // Only a question without tools can tell a refusal of tools from a refusal of everything.
    const quoted = /\(HTTP [45]\d\d: .*\)/.exec(error.message)?.[0] ?? '';
    if (failure && !NAMES_TOOLS.test(quoted)) throw error;
    await new ModelChat(setup).ask('Say OK.');
    return `its server refused a request with tools ${quoted}`.trim();
  }
  const { text, callIds, cut } = answer;
  if (callIds.length > 0) await conversation.answer(callIds, 'ready');
  else if (extractCalls(text, [READ.name]).calls.length > 0) await conversation.ask('The file holds: ready');
  else if (cut) throw new Refusal(ledger.takeFailure()?.message ?? 'The reply was cut off.');
  else return 'it did not call a tool when it was asked to';
  return null;
}

/** Has a model call a tool and take its result, as in a run. That proves the address, key, model and protocol together. */
export async function testConnection(
  given: Inference,
  provider: Provider,
  id?: string,
): Promise<ConnectionTest> {
  const wait = Math.min(given.settings.MOLT_MODEL_WAIT_MS, SILENCE_MS);
  const inference = { ...given, settings: { ...given.settings, MOLT_MODEL_WAIT_MS: wait } };
  const server = nameUpstream(inference.settings, upstreamOf(inference, provider));
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const model = await modelToTry(inference, provider, id);
    const ledger = new Ledger({ model, tokenBudget: TOKEN_BUDGETS.files, save() {}, onUsage() {} });
    const problem = await toolProblem({ inference, model, ledger, signal }, ledger);
    const answered = `${server} answered, with the model ${model.id}`;
    if (!problem)
      return { ok: true, callsTools: true, message: `${answered}. It called a tool and took the result.` };
    const message = `${answered}, but ${problem}. Run it with --edit-format whole (editFormat: whole), which needs no tools.`;
    return { ok: true, callsTools: false, message };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const late = `${server} did not finish the test in ${TIMEOUT_MS / 1000} s. A run would wait longer.`;
    return { ok: false, message: signal.aborted ? late : error.message };
  }
}
