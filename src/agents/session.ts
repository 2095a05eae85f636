import { posix } from 'node:path';
import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import type { Attempt } from '#core/receipt/heal-record.ts';
import { LIMITS } from '#core/limits.ts';
import type { Report } from '#core/value/outcome.ts';
import {
  runnerMessageSchema,
  type CallResult,
  type RefereeMessage,
  type RunnerMessage,
} from '#core/protocol/runner.ts';
import type { Settings } from '#core/settings/settings.ts';
import { validate } from '#core/validate.ts';
import { valueSchema } from '#core/value/schema.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { RunnerLink, runnerLost } from '#runs/runner-link.ts';
import type { Referee } from '#subjects/function/referee.ts';
import { TurnClock } from './turn-clock.ts';
import type { Verifier } from '#subjects/function/verifier.ts';

export interface Turn {
  source: string | null;
  end: Attempt['end'];
  ms: number;
  /** Set when there can be no further turn. */
  halt?: Halt;
}

/** How long a runner may take to obey an abort. */
const ABORT_GRACE_MS = 15_000;
/** The baseline is bounded by a count, so only a frozen runner takes this long. */
const BASELINE_SILENCE_MS = 300_000;

/** The folder that the agent may write in: CODEMODE_WRITE_SCOPE, or else the tool's own. */
export function writeScopeFor(file: string, settings: Settings): string {
  const scope = posix
    .normalize(settings.CODEMODE_WRITE_SCOPE ?? posix.dirname(file))
    .replace(/(?<=.)\/$/, '');
  if (scope === '.' || file.startsWith(`${scope}/`)) return scope;
  throw new Refusal(
    `The scenario's file, ${file}, is outside CODEMODE_WRITE_SCOPE (${scope}). Change one of them.`,
  );
}

/** The referee's end of the conversation with a heal run's runner. */
export class AgentSession {
  readonly #referee: Referee;
  readonly #link: RunnerLink<RefereeMessage, RunnerMessage>;
  readonly #verifier: Verifier;
  #candidates = 0;

  constructor(referee: Referee) {
    const { run, scenario } = referee;
    const { agent, model, editFormat, seed } = run.spec;
    this.#referee = referee;
    this.#verifier = referee.newVerifier();
    this.#link = new RunnerLink(run.runners, runnerMessageSchema, async (proxyUrl) => ({
      type: 'setup',
      setup: {
        agent,
        model: model && {
          ...model,
          baseUrl: run.settings.CODEMODE_AI_BASE_URL ?? proxyUrl,
          token: await run.proxyToken(),
        },
        file: scenario.file,
        exportName: scenario.export,
        writeScope: writeScopeFor(scenario.file, run.settings),
        maxToolCalls: run.settings.CODEMODE_MAX_TOOL_CALLS,
        verify: !run.settings.CODEMODE_DISABLE_VERIFY,
        editFormat,
        seed,
      },
    }));
  }

  /** Leaves the workspace holding only this source. */
  reset(source: string | null): Promise<void> {
    return this.#link.send({
      type: 'reset',
      source,
      forget: this.#referee.run.spec.conversation === 'fresh',
    });
  }

  close(): Promise<void> {
    return this.#link.close();
  }

  async turn(prompt: string): Promise<Turn> {
    const { run } = this.#referee;
    const { ledger, settings } = run;
    run.emit({ type: 'prompt', text: prompt });
    // This waits for the runner to start, which is not the agent's time.
    await this.#link.send({ type: 'prompt', text: prompt });
    const started = Date.now();
    const clock = new TurnClock(() => ledger?.waitedMs() ?? 0);
    const limit = ledger ? settings.CODEMODE_PROMPT_TIMEOUT_MS : BASELINE_SILENCE_MS;
    let aborted = false;

    for (;;) {
      const left = limit + (aborted ? ABORT_GRACE_MS : 0) - clock.chargedMs();
      if (left <= 0) {
        if (aborted || !ledger) throw runnerLost('It stopped answering.');
        aborted = true;
        await this.#link.send({ type: 'abort' });
        continue;
      }
      const message = await this.#link.receive(left);
      if (message?.type === 'activity') run.emit(message.activity);
      if (message?.type === 'verify' || message?.type === 'call')
        await this.#link.send(await clock.pause(this.#answer(message)));
      if (message?.type !== 'done') continue;

      const turn = { source: message.source, ms: Date.now() - started };
      // Only what the proxy saw can blame the model's provider.
      const failure = ledger?.takeFailure();
      if (failure) {
        const end = failure.reason === 'budget' ? 'budget' : 'model_error';
        return { ...turn, end, halt: new Halt(failure.reason, failure.message) };
      }
      if (ledger && !aborted && !ledger.reached()) {
        throw runnerLost(
          `It did not reach the proxy (${clip(message.detail, 200)}). Check CODEMODE_AI_BASE_URL, if it is set.`,
        );
      }
      if (message.end === 'gave_up') {
        return {
          ...turn,
          end: 'gave_up',
          halt: new Halt('gave_up', `The agent gave up: ${clip(message.detail, 500)}`),
        };
      }
      if (message.end === 'aborted')
        run.emit({ type: 'note', text: 'The turn ran past CODEMODE_PROMPT_TIMEOUT_MS.' });
      if (message.end === 'tool_cap')
        run.emit({ type: 'note', text: 'The turn reached CODEMODE_MAX_TOOL_CALLS.' });
      return { ...turn, end: message.end === 'aborted' ? 'timeout' : message.end };
    }
  }

  async #answer(request: Extract<RunnerMessage, { type: 'verify' | 'call' }>): Promise<RefereeMessage> {
    const { id } = request;
    try {
      this.#candidates += request.type === 'verify' ? request.sources.length : 1;
      if (this.#candidates > LIMITS.candidatesPerRun) {
        throw new Refusal(`A run may try ${LIMITS.candidatesPerRun} sources, and this one has.`);
      }
      const result =
        request.type === 'verify' ? await this.#verify(request.sources) : await this.#call(request);
      return { type: 'reply', id, result };
    } catch (error) {
      if (error instanceof Refusal) return { type: 'refusal', id, message: error.message };
      throw error;
    }
  }

  async #verify(sources: string[]): Promise<Report[]> {
    const { cases, run } = this.#referee;
    if (run.settings.CODEMODE_DISABLE_VERIFY) throw new Refusal('verify is switched off.');
    if (sources.length > 1) return this.#verifier.screen(sources, cases.visible);
    const { total, failed, failures } = await this.#verifier.check(sources[0] as string, cases.visible);
    return [{ total, failed, failures }];
  }

  #call({ source, exportName, args }: Extract<RunnerMessage, { type: 'call' }>): Promise<CallResult> {
    return this.#referee
      .newVerifier(exportName)
      .call(source, validate('The call', valueSchema.array(), args));
  }
}
