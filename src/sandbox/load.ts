import * as z from 'zod';
import isolateSource from '#built/isolate.js';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { outcomeSchema } from '#core/value/outcome.ts';
import { runChain } from './chain.ts';
import { compileModule } from './compile.ts';
import { loadIsolate, stopOf, syntaxErrorIn, whenAdmitted } from './loader.ts';
import { MOST_WATCHED } from './meter.ts';
import { Family } from './step-family.ts';
import { runStep } from './step.ts';
import type { ChainSandbox, GuestJob, GuestResult, Observation, Sandbox } from './types.ts';

/** Cloudflare limits only processor time, so a guest that waits is ended after this many deadlines. */
const IDLE_DEADLINES = 10;

type Guest = { run(request: string): Promise<unknown> };

const resultsSchema = z.array(
  z.array(
    z.object({
      outcome: outcomeSchema,
      steps: z.int().min(0),
      logs: z.string().max(LIMITS.logChars).optional(),
      changedArgs: z.literal(true).optional(),
      ambient: z.literal(true).optional(),
      overwrote: z.literal(true).optional(),
      compared: z
        .array(z.tuple([z.int(), z.number(), z.number()]))
        .max(MOST_WATCHED)
        .optional(),
    }),
  ),
);

/** Runs guests in fresh isolates of a Worker Loader: on Cloudflare, and inside each local guest process. */
export function loaderSandbox(loader: WorkerLoader): Sandbox & ChainSandbox {
  return {
    run: (job) => runJob(loader, job),
    runChain: (job, host) => runChain(job, (step) => runStep(loader, step, host)),
  };
}

async function runJob(loader: WorkerLoader, job: GuestJob): Promise<GuestResult> {
  const invalid = (message: string): Observation[] =>
    job.calls.map(() => ({ outcome: { status: 'invalid', message }, steps: 0 }));
  const compiled = job.sources.map((source) => {
    try {
      return compileModule(source, job.exportName, job.watch);
    } catch (error) {
      return invalid(error instanceof SyntaxError ? `SyntaxError: ${error.message}` : messageOf(error));
    }
  });
  const programs = compiled.filter((program) => typeof program === 'string');

  let results: Observation[][] = [];
  if (programs.length > 0) {
    let output: unknown;
    const family = new Family(job.deadlineMs * IDLE_DEADLINES);
    try {
      const run = whenAdmitted(family, () =>
        loadIsolate<Guest>(loader, isolateSource, programs, job.deadlineMs).run(
          JSON.stringify({ ...job, sources: [] }),
        ),
      );
      output = await Promise.race([run, family.expired]);
      if (family.over) return { ok: false, cause: 'timeout' };
    } catch (error) {
      const syntax = syntaxErrorIn(error);
      if (syntax && job.sources.length === 1) return { ok: true, observations: [invalid(syntax)] };
      const cause = stopOf(error);
      if (!cause) throw error;
      return { ok: false, cause };
    } finally {
      family.end();
    }
    if (typeof output === 'string' && output.length > LIMITS.guestOutputBytes)
      return { ok: false, cause: 'output' };
    const parsed = readResults(output, programs.length, job);
    if (!parsed) return { ok: false, cause: 'crash' };
    results = parsed.reverse();
  }
  return {
    ok: true,
    observations: compiled.map((item) => (typeof item === 'string' ? (results.pop() ?? []) : item)),
  };
}

/** Null unless the output has exactly the shape that the job calls for. */
function readResults(output: unknown, programs: number, { calls }: GuestJob): Observation[][] | null {
  try {
    const results = resultsSchema.parse(JSON.parse(output as string));
    const whole = (observations: Observation[]): boolean =>
      observations.length === calls.length &&
      observations.every(({ steps }, index) => steps <= (calls[index]?.steps ?? 0));
    return results.length === programs && results.every(whole) ? results : null;
  } catch {
    return null;
  }
}
