import { createHash } from 'node:crypto';
import type * as z from 'zod';
import { answers, type ModelRequest, type Turn } from '../../support/model-server.ts';

// Each stand-in refuses what its provider is documented or reported to refuse, with the provider's
// status and error shape. The model behind it thinks, calls the first tool, and says "Done." to the result.

/* eslint-disable-next-line @typescript-eslint/no-explicit-any -- requests are checked at run time, by the stand-in */
export type Json = any;

export interface Asked extends Omit<ModelRequest, 'body'> {
  body: Json;
}

export const ARGUMENTS = '{"path":"notes.txt"}';
export const THOUGHT = 'I should read it.';

class Refused extends Error {
  readonly turn: Turn;
  constructor(turn: Turn) {
    super();
    this.turn = turn;
  }
}

export function refuse(status: number, body: object, headers?: Record<string, string>): never {
  throw new Refused(answers(status, body, headers));
}

export const standIn =
  (answer: (asked: Asked) => Turn) =>
  (asked: Asked): Turn => {
    try {
      return answer(asked);
    } catch (error) {
      if (error instanceof Refused) return error.turn;
      throw error;
    }
  };

/** The path of the first field that a strict schema does not take, or null. */
export function badField(schema: z.ZodType, body: unknown): string | null {
  const [issue] = schema.safeParse(body).error?.issues ?? [];
  if (!issue) return null;
  return [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])].join('.');
}

export const sign = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64');

/** A stream in which each event is also named, as Messages and Responses send them. */
export const namedEvents =
  (events: Json[]): Turn =>
  (response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));

/** Claude's cache: a request reads 900 tokens if an earlier one wrote them, and only a marker does either. */
export function markedCache() {
  let written = false;
  return (body: Json) => {
    const markers = JSON.stringify(body).split('"cache_control":').length - 1;
    const [read, write] = markers === 0 ? [0, 0] : written ? [900, 0] : [0, 900];
    written ||= markers > 0;
    return { markers, read, write, fresh: 1000 - read - write };
  };
}
