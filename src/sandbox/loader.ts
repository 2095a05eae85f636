import { messageOf } from '#core/errors.ts';
import type { Stop } from '#core/value/outcome.ts';
import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import type { Family } from './step-family.ts';

/** The runtime tells why it ended an isolate only in words. */
const CAUSES: [RegExp, Stop][] = [
  [/memory limit|out of memory/i, 'memory'],
  [/CPU time|CPU limit/i, 'timeout'],
  [/limited to \d+MiB|too large/i, 'output'],
  [/hung|never complete|never generate/i, 'pending'],
];

const TOO_MANY = /^(Dynamic worker concurrency limit exceeded|Too many concurrent dynamic workers)/;
const OUT_OF_ORDER = /^(internal error|Network connection lost|Too many (subrequests|API requests))/;
const PAUSE_MS = 100;
const LONGEST_WAIT_MS = 120_000;

/** No error leaves an isolate in the guest's own words, so a guest cannot pose as an outage. */
const ENTRY = `import Guest from './guest.js';
export default class extends Guest {
  async run(request, host) {
    try { return '' + (await super.run(request, host)); } catch { throw 'The guest broke its isolate.'; }
  }
}`;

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
    mainModule: 'entry.js',
    modules: {
      'entry.js': ENTRY,
      'guest.js': main,
      'programs.js': `export default [${programs.join(',\n')}]`,
    },
    globalOutbound: null,
    limits: { cpuMs },
  });
  return worker.getEntrypoint() as Entry;
}

/**
 * Cloudflare refuses an isolate past 4 at a time in a request, or 10 in a Durable Object. A refused
 * one has run nothing, so `load` is tried again, off the family's clock.
 */
export async function whenAdmitted<T>(family: Family, load: () => Promise<T>): Promise<T> {
  for (let waitedMs = 0; ; waitedMs += PAUSE_MS) {
    try {
      return await load();
    } catch (error) {
      if (!TOO_MANY.test(messageOf(error)) || waitedMs >= LONGEST_WAIT_MS || family.over) throw error;
      await family.waitFor(scheduler.wait(PAUSE_MS));
    }
  }
}

/** Why the guest was stopped. Null when the platform failed, which says nothing about the guest. */
export function stopOf(error: unknown): Stop | null {
  const message = messageOf(error);
  if (TOO_MANY.test(message) || OUT_OF_ORDER.test(message)) return null;
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? 'crash';
}

/** V8 refuses a few things that the parser lets through, such as a bad regular expression. */
export function syntaxErrorIn(error: unknown): string | undefined {
  return /SyntaxError: .*/.exec(messageOf(error))?.[0].slice(0, 500);
}
