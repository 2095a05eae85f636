import { messageOf } from '#core/errors.ts';
import type { Stop } from '#core/outcome.ts';
import { COMPATIBILITY_DATE } from '#core/platform.ts';

/** The runtime tells why it ended an isolate only in words. */
const CAUSES: [RegExp, Stop][] = [
  [/memory limit|out of memory/i, 'memory'],
  [/CPU time|CPU limit/i, 'timeout'],
  [/limited to \d+MiB|too large/i, 'output'],
  [/hung|never complete|never generate/i, 'pending'],
];

/** A fresh isolate with no network, in which `main` can import the compiled `programs`. */
export function loadIsolate<Entry>(
  loader: WorkerLoader,
  main: string,
  programs: string[],
  cpuMs: number,
): Entry {
  const worker = loader.load({
    compatibilityDate: COMPATIBILITY_DATE,
    compatibilityFlags: ['no_nodejs_compat', 'no_nodejs_compat_v2', 'disallow_eval_during_startup'],
    mainModule: 'guest.js',
    modules: { 'guest.js': main, 'programs.js': `export default [${programs.join(',\n')}]` },
    globalOutbound: null,
    limits: { cpuMs },
  });
  return worker.getEntrypoint() as Entry;
}

export function stopOf(error: unknown): Stop {
  return CAUSES.find(([pattern]) => pattern.test(messageOf(error)))?.[1] ?? 'crash';
}

/** V8 refuses a few things that the parser lets through, such as a bad regular expression. */
export function syntaxErrorIn(error: unknown): string | undefined {
  return /SyntaxError: .*/.exec(messageOf(error))?.[0].slice(0, 500);
}
