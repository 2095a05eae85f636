import type { Attempt } from '#core/receipt/heal-record.ts';
import { Halt } from '#core/receipt/verdict.ts';
import { plural } from '#core/text/describe.ts';
import type { Run } from '#runs/run.ts';
import type { Checked, Subject, WorkPhase, Workspace } from '#subjects/subject.ts';

type LoopRun = Run<unknown, { attempts: Attempt[] }>;

/** Resolves to the words of a HEALED verdict, or throws a Halt. Phases that a run has finished are not repeated. */
export async function healLoop<Candidate>(
  run: LoopRun,
  subject: Subject<Candidate>,
  workspace: Workspace<Candidate>,
): Promise<string> {
  const work = (phase: WorkPhase): Promise<Candidate> => attemptUntilPassing(phase, run, subject, workspace);

  await run.phase('build', async () => {
    if ((await subject.prepare()) !== null) return 'skipped';
    await subject.accept(await work('build'), 'build');
  });
  await run.phase('fault', async () => void (await subject.fault()));
  await run.phase('detect', async () => void (await subject.detect()));
  await run.phase('heal', async () => void (await work('heal')));
  await run.phase('accept', async () => {
    await subject.accept((subject.last() as Checked<Candidate>).candidate, 'heal');
  });

  return `The repair passes ${subject.passed()}, after ${plural(run.state.attempts.length, 'attempt')}.`;
}

/** Prompts the agent and checks what it left, until that passes or the attempts are spent. */
async function attemptUntilPassing<Candidate>(
  phase: WorkPhase,
  run: LoopRun,
  subject: Subject<Candidate>,
  workspace: Workspace<Candidate>,
): Promise<Candidate> {
  const last = subject.last();
  await workspace.reset(last?.candidate ?? null);

  for (let attempt = (last?.attempt ?? 0) + 1; ; attempt++) {
    const { left, end, ms, trouble, halt } = await workspace.turn(subject.prompt());
    // However the turn ended, the work that is there counts.
    const { ok } = await subject.check(left, phase, attempt);
    if (phase === 'heal') run.state.attempts.push({ attempt, ok, end, ms });
    if (ok) return left;
    if (halt) throw halt;
    if (attempt >= subject.attempts) {
      const { finding, reason } = subject.shortfall();
      const spent = end === 'timeout' ? 'budget' : phase === 'build' ? 'build_failed' : 'attempts_exhausted';
      throw new Halt(reason ?? spent, `After ${plural(attempt, 'attempt')}: ${finding}. ${trouble}`.trim());
    }
    run.save();
  }
}
