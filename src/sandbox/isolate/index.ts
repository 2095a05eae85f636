import { WorkerEntrypoint } from 'cloudflare:workers';
import programs from 'guest:programs';
import type { GuestJob, Observation } from '../types.ts';
import { markDeliberateErrors } from './accidents.ts';
import { watchBuiltins } from './builtins.ts';
import { observe } from './call.ts';
import { showLogged } from './thrown.ts';
import { installWorld, World } from './world.ts';

// This code shares an isolate with the guest, which can subvert all of it. That gains the guest
// nothing: no expected value is here, and load.ts trusts nothing that comes back.

const SKIPPED: Observation = { outcome: { status: 'stopped', cause: 'skipped' }, steps: 0 };
const { parse, stringify } = JSON;

export default class Guest extends WorkerEntrypoint {
  async run(request: string): Promise<string> {
    const { calls, seed, stopAtRunaway, logs } = parse(request) as GuestJob;
    let world = new World(seed);
    installWorld(() => world, logs ? showLogged : null);
    markDeliberateErrors();
    const overwritten = calls.some(({ inspect }) => inspect === 'isolate') ? watchBuiltins() : null;

    const results: Observation[][] = [];
    for (const program of programs) {
      const observations: Observation[] = [];
      let ranAway = false;
      for (const call of calls) {
        world = new World(seed, call.moment);
        const observation: Observation = ranAway ? SKIPPED : await observe(program, call, world);
        const { outcome } = observation;
        ranAway ||= stopAtRunaway && outcome.status === 'stopped' && outcome.cause === 'steps';
        const overwrote = call.inspect === 'isolate' && overwritten?.();
        observations.push(overwrote ? { ...observation, overwrote } : observation);
      }
      results.push(observations);
    }
    return stringify(results);
  }
}
