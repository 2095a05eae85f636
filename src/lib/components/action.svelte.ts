import { onMount } from 'svelte';
import { request } from '#client/http.ts';
import { messageOf, Refusal } from '#core/errors.ts';

/** A call of the HTTP API from a page. */
export function call<Reply = { id: string }>(method: string, path: string, body?: unknown): Promise<Reply> {
  return request<Reply>({ baseUrl: '' }, method, path, body).catch((error) => {
    if (!(error instanceof Refusal) || error.status !== 401) throw error;
    throw new Refusal('Your sign-in has expired. Sign in again in another tab, then try once more.', 401);
  });
}

/** The state of a component's buttons. Create it as the component starts. */
export class Action {
  /** Also true until the page's script runs, since a click would do nothing. */
  busy = $state(true);
  problem = $state('');

  constructor() {
    onMount(() => (this.busy = false));
  }

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.problem = '';
    try {
      await work();
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}
