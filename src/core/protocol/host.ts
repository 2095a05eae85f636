import type { Value } from '../value/value.ts';

// What the Worker and the local Node host exchange, over loopback HTTP with a bearer secret.

/** A guest's call to its host. It is answered with `POST /replies/:id`. */
export interface HostCall {
  id: string;
  method: string;
  args: Value[];
}

export type HostReply = { value: Value } | { error: string };

/** `POST /guests/with-host` and `/chains/with-host` answer with server-sent events: any number of calls, then the result. */
export type GuestEvent<Result> = { call: HostCall } | { result: Result };
