import { onMount } from 'svelte';
import { explain } from './api.ts';

/** The state of a component's buttons. Create it as the component starts. */
export class Action {
  /** False until the page's script runs. A form must not be sent before that, as it has nowhere to go. */
  ready = $state(false);
  problem = $state('');
  #working = $state(false);

  constructor() {
    onMount(() => (this.ready = true));
  }

  /** For `aria-disabled`, since a button that is really disabled loses the focus. */
  get busy(): boolean {
    return this.#working || !this.ready;
  }

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.#working = true;
    this.problem = '';
    try {
      await work();
    } catch (error) {
      this.problem = explain(error);
    } finally {
      this.#working = false;
    }
  }
}
