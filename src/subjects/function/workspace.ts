import { posix } from 'node:path';
import { AgentSession, needsShell, runnerFor } from '#agents/session.ts';
import type { Turn } from '#agents/turn.ts';
import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { FunctionWork } from '#core/protocol/agent.ts';
import type { Answer, Question } from '#core/protocol/runner.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { Settings } from '#core/settings/settings.ts';
import { validate } from '#core/validate.ts';
import { valueSchema } from '#core/value/schema.ts';
import type { Runner } from '#runs/runner.ts';
import type { Workspace } from '../subject.ts';
import type { FunctionRun } from './referee.ts';
import type { FunctionSubject } from './subject.ts';

/** The folder that a built-in agent may write in: CODEMODE_WRITE_SCOPE, or else the function's own. */
export function writeScopeFor(file: string, settings: Settings): string {
  const scope = posix
    .normalize(settings.CODEMODE_WRITE_SCOPE ?? posix.dirname(file))
    .replace(/(?<=.)\/$/, '');
  if (scope === '.' || file.startsWith(`${scope}/`)) return scope;
  throw new Refusal(
    `The scenario's file, ${file}, is outside CODEMODE_WRITE_SCOPE (${scope}). Change one of them.`,
  );
}

/**
 * An agent at work on one function's file. A built-in agent keeps one light runner. An agent with a
 * shell gets a new sandbox for each turn, so that nothing but the file outlives the turn.
 */
export class FunctionWorkspace implements Workspace<string> {
  readonly #run: FunctionRun;
  readonly #subject: FunctionSubject;
  readonly #work: FunctionWork;
  /** Started with the run, so that it is ready by the first turn. */
  readonly #light: Runner | null;
  #session: AgentSession | null = null;
  #source: string | null = null;
  #candidates = 0;

  constructor(run: FunctionRun, subject: FunctionSubject) {
    const { file, export: exportName } = run.spec.scenario;
    const [writeScope, verify] = [writeScopeFor(file, run.settings), !run.settings.CODEMODE_DISABLE_VERIFY];
    this.#run = run;
    this.#subject = subject;
    this.#work = { type: 'function', file, exportName, writeScope, verify };
    this.#light = needsShell(run.spec, 'function') ? null : runnerFor(run, 'function');
  }

  async reset(source: string | null): Promise<void> {
    this.#source = source || null;
    if (this.#run.spec.conversation === 'fresh') this.#session = null;
    if (this.#light) await this.#place(this.#light);
  }

  async turn(prompt: string): Promise<Turn & { left: string }> {
    const run = this.#run;
    if (this.#light) {
      this.#session ??= await AgentSession.begin(run, this.#light, this.#work);
      return this.#turnIn(this.#light, this.#session, prompt);
    }
    const { problem } = await run.runners.sandboxSupport();
    if (problem) throw new Halt('toolchain_missing', problem);
    const sandbox = runnerFor(run, 'function');
    try {
      await this.#place(sandbox);
      const session = await AgentSession.begin(run, sandbox, this.#work);
      await session.requireProgram();
      return await this.#turnIn(sandbox, session, prompt);
    } finally {
      await sandbox.close();
    }
  }

  async #place(runner: Runner): Promise<void> {
    await runner.call('placeFile', { file: this.#work.file, source: this.#source });
  }

  async #turnIn(runner: Runner, session: AgentSession, prompt: string): Promise<Turn & { left: string }> {
    const turn = await session.turn(prompt, { answer: (question) => this.#answer(question) });
    const source = await runner.call('readFile', { file: this.#work.file });
    // A program can copy its login into the file, which receipts show.
    this.#source = source && (this.#light ? source : session.secrets.hide(source));
    return { ...turn, left: this.#source ?? '' };
  }

  async #answer(question: Question): Promise<Answer> {
    this.#candidates += question.type === 'verify' ? question.sources.length : 1;
    if (this.#candidates > LIMITS.candidatesPerRun)
      throw new Refusal(`A run may try ${LIMITS.candidatesPerRun} sources, and this one has.`);
    if (question.type === 'call') {
      const args = validate('The call', valueSchema.array(), question.args);
      return this.#subject.referee.newVerifier(question.exportName).call(question.source, args);
    }
    if (!this.#work.verify) throw new Refusal('verify is switched off.');
    return this.#subject.verify(question.sources);
  }
}
