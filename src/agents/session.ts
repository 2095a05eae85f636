import type { SettledContender } from '#core/agent/contender.ts';
import { AGENTS, isProgram } from '#core/agent/registry.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import type { AgentSetup, Attachment } from '#core/protocol/agent.ts';
import type { Answer, Question, RefereeMessage } from '#core/protocol/runner.ts';
import { showDuration } from '#core/text/figures.ts';
import { takeBlame, type Blame } from '#inference/blame.ts';
import { programsOf, requirePrograms } from '#runs/programs.ts';
import type { Run } from '#runs/run.ts';
import { OperationFailed, Runner, runnerLost } from '#runs/runner.ts';
import { Secrets, secretsIn } from '#runs/secrets.ts';
import { TurnClock } from './turn-clock.ts';
import { readTurn, type Turn } from './turn.ts';

export type AgentRun = Run<SettledContender, unknown>;
type Work = AgentSetup['work'];

/** How long a runner may take to obey an abort. */
const ABORT_GRACE_MS = 15_000;
/** For the built-in pi on a function, whose own work between replies takes milliseconds. */
const FUNCTION_TURN_MS = 120_000;
/** An agent with no model is bounded by a count, so only a frozen one takes this long. */
const SEARCH_MS = 300_000;

/** A built-in agent needs only files for a function. Anything else needs a shell. */
export function needsShell(contender: SettledContender, type: Work['type']): boolean {
  return type === 'repository' || isProgram(contender);
}

/** The light runner, or a sandbox that reaches the proxy, `hosts`, and the hosts that an admin or the agent's vendor adds. */
export function runnerFor(run: AgentRun, type: Work['type'], hosts: string[] = []): Runner {
  if (!needsShell(run.spec, type)) return new Runner(run);
  const own = AGENTS[run.spec.agent].login?.hosts ?? [];
  return new Runner(run, { role: 'agent', hosts: [...hosts, ...addedHosts(run), ...own], folders: [] });
}

export function addedHosts({ settings }: Pick<AgentRun, 'settings'>): string[] {
  return settings.MOLT_SANDBOX_HOSTS?.match(/[^\s,]+/g) ?? [];
}

/** The time for one turn, and its name in a message. */
function timeLimit({ spec, settings }: AgentRun, { type }: Work): [ms: number, name: string] {
  const { CODEMODE_PROMPT_TIMEOUT_MS: forFunctions, MOLT_TASK_TIMEOUT_MS: forShells } = settings;
  if (AGENTS[spec.agent].model === 'none') return [SEARCH_MS, showDuration(SEARCH_MS)];
  if (type === 'function' && (forFunctions || !isProgram(spec)))
    return [forFunctions ?? FUNCTION_TURN_MS, 'CODEMODE_PROMPT_TIMEOUT_MS'];
  return [forShells, 'MOLT_TASK_TIMEOUT_MS'];
}

/** The referee's side of one conversation with the run's agent. */
export class AgentSession {
  readonly secrets: Secrets;
  readonly #run: AgentRun;
  readonly #runner: Runner;
  readonly #work: Work;

  private constructor(run: AgentRun, runner: Runner, work: Work, secrets: Secrets) {
    this.secrets = secrets;
    this.#run = run;
    this.#runner = runner;
    this.#work = work;
  }

  /** Starts the agent in `runner`, with no memory. `secrets` are kept out of its transcript, beside the server's. */
  static async begin(
    run: AgentRun,
    runner: Runner,
    work: Work,
    secrets = new Secrets(run.settings),
  ): Promise<AgentSession> {
    const { settings } = run;
    const { agent, agentCommand, systemPrompt, editFormat } = run.spec;
    const proxyUrl = await runner.proxyUrl();
    // A sandbox has no way out but the one that its platform gave it.
    const baseUrl = needsShell(run.spec, work.type) ? proxyUrl : (settings.CODEMODE_AI_BASE_URL ?? proxyUrl);
    const model = run.spec.model && { ...run.spec.model, baseUrl, token: await run.proxyToken() };
    const { login } = AGENTS[agent];
    await runner.call('begin', {
      ...{ agent, agentCommand, systemPrompt, editFormat, model, work },
      login: login && settings[login.setting],
      maxToolCalls: work.type === 'function' ? settings.CODEMODE_MAX_TOOL_CALLS : null,
    });
    return new AgentSession(run, runner, work, secrets.with(model?.token));
  }

  /** Ends the run as ERROR if the agent's program is not there. Only for a workspace that no agent has touched. */
  async requireProgram(): Promise<void> {
    const { spec } = this.#run;
    if (!isProgram(spec)) return;
    const command = spec.agentCommand ?? spec.agent;
    const names = AGENTS[spec.agent].command === 'line' ? programsOf(command) : [command];
    await requirePrograms(this.#runner, names, this.#work.type === 'repository' ? this.#work.dir : '.');
  }

  /** `answer` serves the agent's questions, and throws a Refusal for one that it may not ask. */
  async turn(
    prompt: string,
    {
      attachments = [],
      answer,
    }: { attachments?: Attachment[]; answer?(question: Question): Promise<Answer> },
  ): Promise<Turn> {
    const [run, runner] = [this.#run, this.#runner];
    const { ledger, spec } = run;
    const [limitMs, limit] = timeLimit(run, this.#work);
    const line = AGENTS[spec.agent].command === 'line' && spec.agentCommand;
    const secrets = line ? this.secrets.with(...secretsIn(line)) : this.secrets;
    const transcript = secrets.screen((activity) => run.emit(activity));
    run.emit({ type: 'prompt', text: prompt });
    const started = Date.now();
    const clock = new TurnClock(() => ledger?.waitedMs() ?? 0);
    let abortedAt: number | null = null;

    const result = await runner
      .call(
        'turn',
        { prompt, attachments },
        {
          leftMs() {
            const left = limitMs - clock.chargedMs();
            if (abortedAt === null && left > 0) return left;
            // If the runner is gone, the wait for its result says so.
            if (abortedAt === null) runner.send({ type: 'abort' }).catch(() => {});
            return (abortedAt ??= Date.now()) + ABORT_GRACE_MS - Date.now();
          },
          async hear(message) {
            if (message.type === 'activity') return transcript.add(message.activity);
            const reply = await clock.pause(replyTo(message, abortedAt === null ? answer : undefined));
            await runner.send(reply);
          },
        },
      )
      .catch((error) => {
        // Agents report their own failures, so this one is Molt's.
        throw error instanceof OperationFailed ? runnerLost(messageOf(error)) : error;
      })
      .finally(transcript.flush);

    const output = secrets.hide(result.detail);
    const needsModel = AGENTS[spec.agent].model === 'required';
    const turn = readTurn(
      { ...result, detail: output },
      { ledger, needsModel, limit, ...(await this.#blame()) },
    );
    if (turn.trouble && !turn.halt) run.emit({ type: 'note', text: turn.trouble });
    return { ...turn, output, ms: Date.now() - started };
  }

  async #blame(): Promise<Blame> {
    const { spec, inference, ledger, port } = this.#run;
    if (!spec.model || !ledger || !port || !needsShell(spec, this.#work.type))
      return { failure: ledger?.takeFailure() ?? null, provoked: '' };
    const knownProgram = AGENTS[spec.agent].command !== 'line';
    return takeBlame({ inference, model: spec.model, ledger, port, knownProgram });
  }
}

async function replyTo(
  question: Question,
  answer?: (question: Question) => Promise<Answer>,
): Promise<RefereeMessage> {
  const { id } = question;
  try {
    if (!answer) throw new Refusal('The referee takes no questions now.');
    return { type: 'reply', id, result: await answer(question) };
  } catch (error) {
    if (error instanceof Refusal) return { type: 'refusal', id, message: error.message };
    throw error;
  }
}
