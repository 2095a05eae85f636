import * as z from 'zod';
import isolateSource from '#built/isolate.js';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { outcomeSchema, type Stop } from '#core/outcome.ts';
import { COMPATIBILITY_DATE } from '#core/platform.ts';
import { valueSchema } from '#core/value-schema.ts';
import { compileModule } from './compile.ts';
import type { GuestJob, GuestResult, HostCallback, Observation, Sandbox } from './types.ts';

type Guest = { run(request: string, host?: (call: string) => Promise<string>): Promise<unknown> };

const resultsSchema = z.array(
  z.array(
    z.object({
      outcome: outcomeSchema,
      steps: z.int().min(0),
      logs: z.string().max(LIMITS.logChars).optional(),
    }),
  ),
);
const hostCallSchema = z.object({ method: z.string(), args: z.array(valueSchema) });

/** The runtime tells why it ended an isolate only in words. */
const CAUSES: [RegExp, Stop][] = [
  [/memory limit|out of memory/i, 'memory'],
  [/CPU time|CPU limit/i, 'timeout'],
  [/limited to \d+MiB|too large/i, 'output'],
  [/hung|never complete|never generate/i, 'pending'],
];

/** Runs guests in fresh isolates of a Worker Loader: on Cloudflare, and inside each local guest process. */
export function loaderSandbox(loader: WorkerLoader): Sandbox {
  return { run: (job, host) => runJob(loader, job, host) };
}

async function runJob(loader: WorkerLoader, job: GuestJob, host?: HostCallback): Promise<GuestResult> {
  const invalid = (message: string): Observation[] =>
    job.calls.map(() => ({ outcome: { status: 'invalid', message }, steps: 0 }));
  const compiled = job.sources.map((source) => {
    try {
      return compileModule(source, job.exportName);
    } catch (error) {
      return invalid(error instanceof SyntaxError ? `SyntaxError: ${error.message}` : messageOf(error));
    }
  });
  const programs = compiled.filter((program) => typeof program === 'string');

  let results: Observation[][] = [];
  if (programs.length > 0) {
    let output: unknown;
    try {
      output = await load(loader, programs, job.deadlineMs).run(
        JSON.stringify({ ...job, sources: [] }),
        host && ((call) => answer(host, call)),
      );
    } catch (error) {
      const message = messageOf(error);
      // V8 refuses a few things that the parser lets through, such as a bad regular expression.
      const syntax = /SyntaxError: .*/.exec(message);
      if (syntax && job.sources.length === 1)
        return { ok: true, observations: [invalid(syntax[0].slice(0, 500))] };
      return { ok: false, cause: CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? 'crash' };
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

function load(loader: WorkerLoader, programs: string[], cpuMs: number): Guest {
  const worker = loader.load({
    compatibilityDate: COMPATIBILITY_DATE,
    compatibilityFlags: ['no_nodejs_compat', 'no_nodejs_compat_v2', 'disallow_eval_during_startup'],
    mainModule: 'guest.js',
    modules: { 'guest.js': isolateSource, 'programs.js': `export default [${programs.join(',\n')}]` },
    globalOutbound: null,
    limits: { cpuMs },
  });
  return worker.getEntrypoint() as unknown as Guest;
}

async function answer(host: HostCallback, call: string): Promise<string> {
  const { method, args } = hostCallSchema.parse(JSON.parse(call));
  return JSON.stringify(await host(method, args));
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
