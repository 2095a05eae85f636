import { Halt } from '#core/verdict.ts';

/** A repository was out of reach for a cause that may pass. */
export class Outage extends Halt {
  constructor(message: string) {
    super('repo_unavailable', `${message} Try again later.`);
  }
}
