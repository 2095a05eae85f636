import { LIMITS } from '#core/limits.ts';
import { Halt } from '#core/receipt/verdict.ts';
import type { Repo } from './state.ts';

/** A repository was out of reach for a cause that may pass. */
export class Outage extends Halt {
  constructor(message: string) {
    super('repo_unavailable', `${message} Try again later.`);
  }
}

export const patchTooLarge = ({ dir }: Repo): Halt =>
  new Halt(
    'change_refused',
    `The change to ${dir} is over the limit of ${LIMITS.patchBytes / 1e6} MB. Nothing of it was pushed.`,
  );
