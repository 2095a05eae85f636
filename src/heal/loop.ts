import { plural, showFailure } from '#core/text/describe.ts';
import type { Check } from '#core/receipt/heal-record.ts';
import { LIMITS } from '#core/limits.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { accept, acceptBuild } from '#subjects/function/accept.ts';
import { obstacleToEditing } from '#faults/editable.ts';
import { givenFault, injectFault } from '#faults/inject.ts';
import {
  detectFault,
  prepareFixtures,
  UNCAUGHT_FAULT,
  UNFAULTABLE_REFERENCE,
  type Prepared,
} from '#subjects/function/fixtures.ts';
import { buildPrompt, repairPrompt } from '#subjects/function/prompts.ts';
import type { Referee } from '#subjects/function/referee.ts';
import type { AgentSession } from '#agents/session.ts';

/** Resolves to the words of a HEALED verdict, or throws a Halt. Phases that a run has finished are not repeated. */
export async function healLoop(referee: Referee, agent: AgentSession): Promise<string> {
  const { run, scenario, verifier } = referee;
  const { state } = run;
  const { sources } = state;

  await run.phase('build', async () => {
    state.fixtures ??= await prepareFixtures(scenario, verifier);
    if (scenario.start === 'reference') {
      sources.built = scenario.reference ?? null;
      return 'skipped';
    }
    sources.built = await attemptUntilPassing('build', referee, agent);
    await acceptBuild(referee, sources.built);
  });

  // Whatever keeps a source from being faulted is the doing of whoever wrote it.
  const unfaultable = (ofBuild: string, ofReference: string): Halt =>
    scenario.start === 'build' ? new Halt('unfaultable', ofBuild) : new Halt('invalid_scenario', ofReference);

  await run.phase('fault', async () => {
    const before = sources.built as string;
    const mostNodes = scenario.start === 'build' ? LIMITS.buildNodes : Infinity;
    const obstacle = typeof scenario.fault === 'object' ? null : obstacleToEditing(before, mostNodes);
    if (obstacle)
      throw unfaultable(`The build ${obstacle}.`, `The reference ${obstacle}. Simplify it, or give a fault.`);
    const injected =
      typeof scenario.fault === 'object'
        ? givenFault(before, scenario.fault)
        : await injectFault(verifier, before, scenario.fault, referee.cases.visible);
    if (!injected)
      throw unfaultable('No edit of the build makes a visible fixture fail.', UNFAULTABLE_REFERENCE);
    sources.faulted = injected.source;
    state.fault = injected.fault;
    run.emit({ type: 'fault', fault: injected.fault, before, after: injected.source });
  });

  await run.phase('detect', async () => {
    const faulted = sources.faulted as string;
    const report = await detectFault(verifier, scenario, state.fixtures as Prepared, faulted);
    if (referee.record(faulted, 'detect', null, report, null).ok)
      throw unfaultable('The faulted build fails a fixture only in company with other code.', UNCAUGHT_FAULT);
  });

  await run.phase('heal', async () => void (await attemptUntilPassing('heal', referee, agent)));

  await run.phase('accept', async () => {
    const { source } = state.checks.findLast(({ phase }) => phase === 'heal') as Check;
    await accept(referee, source);
    sources.healed = source;
  });

  return `The repair passes all ${plural(scenario.fixtures.length, 'fixture')}, after ${plural(state.attempts.length, 'attempt')}.`;
}

/** Prompts the agent and checks what it left, until that passes or the attempts are spent. */
async function attemptUntilPassing(
  phase: 'build' | 'heal',
  referee: Referee,
  agent: AgentSession,
): Promise<string> {
  const { run, scenario } = referee;
  const { checks, attempts } = run.state;
  let last = checks.at(-1);
  await agent.reset(last?.source ?? null);

  for (let attempt = (last?.attempt ?? 0) + 1; ; attempt++) {
    const turn = await agent.turn(
      last ? repairPrompt(scenario, last) : buildPrompt(scenario, referee.cases.visible),
    );
    // However the turn ended, the work that is there counts.
    last = await referee.check(turn.source ?? '', phase, attempt);
    if (phase === 'heal') attempts.push({ attempt, ok: last.ok, end: turn.end, ms: turn.ms });
    if (last.ok) return last.source;
    if (turn.halt) throw turn.halt;
    if (attempt >= scenario.attempts) {
      const [failure] = last.visible.failures;
      const finding = failure
        ? showFailure(scenario.export, failure, 200)
        : `${plural(last.hidden?.failed ?? 0, 'hidden fixture')} failed`;
      const cause = `After ${plural(attempt, 'attempt')}: ${last.source ? finding : `${scenario.file} is missing or empty`}.`;
      if (turn.end === 'timeout')
        throw new Halt('budget', `${cause} The last one ran past CODEMODE_PROMPT_TIMEOUT_MS.`);
      throw new Halt(phase === 'build' ? 'build_failed' : 'attempts_exhausted', cause);
    }
    run.save();
  }
}
