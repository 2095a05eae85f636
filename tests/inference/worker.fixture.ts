import { DurableObject } from 'cloudflare:workers';
import { readSettings } from '#core/settings/settings.ts';
import { describeModel } from '#inference/catalogue.ts';
import { Ledger, type LedgerPort, type ReserveRequest, type Settlement } from '#inference/ledger.ts';
import { handleProxy } from '#inference/proxy.ts';

export class Run extends DurableObject implements LedgerPort {
  #ledger = new Ledger({
    model: describeModel('openai-compatible', 'scripted', 1000),
    tokenBudget: 100_000,
    save() {},
    onUsage() {},
  });

  reserve(request: ReserveRequest) {
    return this.#ledger.reserve(request);
  }

  firstOutput(id: number) {
    return this.#ledger.firstOutput(id);
  }

  settle(id: number, settlement: Settlement) {
    return this.#ledger.settle(id, settlement);
  }

  state() {
    return { usage: this.#ledger.usage(), failure: this.#ledger.takeFailure() };
  }
}

export default {
  async fetch(request: Request, env: { RUN: DurableObjectNamespace<Run> }, context: ExecutionContext) {
    if (request.method === 'GET') return Response.json(await env.RUN.getByName('run').state());
    return handleProxy(request, {
      settings: readSettings(env),
      ledgerOf: (id) => env.RUN.getByName(id),
      waitUntil: (work) => context.waitUntil(work),
    });
  },
};
