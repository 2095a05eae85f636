import { fail, type ActionFailure, type RequestEvent } from '@sveltejs/kit';
import { env } from 'cloudflare:workers';
import { checkOrigin } from '#auth/gate.ts';
import { Refusal } from '#core/errors.ts';
import { readText } from './request.ts';

type FormFailure = ActionFailure<{ problem: string; name: string }>;

/** The action of a visitor's form, which works without JavaScript. A Refusal is shown on its page. */
export function formAction<Event extends RequestEvent>(
  handler: (event: Event, fields: Record<string, string>) => Promise<never>,
): (event: Event) => Promise<FormFailure> {
  return async (event) => {
    let fields: Record<string, string> = {};
    try {
      // Browsers always name the origin of a POST, so another site cannot submit this for its visitors.
      if (event.request.headers.has('origin')) checkOrigin(event.request, env);
      fields = Object.fromEntries(new URLSearchParams(await readText(event.request)));
      return await handler(event, fields);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return fail(error.status, { problem: error.message, name: fields.name?.slice(0, 100) ?? '' });
    }
  };
}
