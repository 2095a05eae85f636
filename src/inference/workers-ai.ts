import { messageOf } from '#core/errors.ts';
import type { JsonObject } from './json.ts';

/** The binding's errors carry only a code. These are the statuses that the REST API gives with each. */
const STATUSES: [status: number, codes: number[]][] = [
  [400, [3003, 3039, 5004, 5006, 5007, 5021]],
  [403, [3023, 3041, 5016, 5018]],
  [404, [3042]],
  [408, [3007, 3008]],
  [413, [3006]],
  [429, [3021, 3036, 3040]],
];

/** Answers as the REST API would, whether the binding returns or throws. */
export async function runOnBinding(
  ai: Ai,
  { model, ...inputs }: JsonObject,
  extraHeaders: object,
  signal: AbortSignal,
): Promise<Response> {
  try {
    // The binding's types list fewer models than Workers AI serves.
    return await ai.run(model as keyof AiModels, inputs as never, {
      returnRawResponse: true,
      extraHeaders,
      signal,
    });
  } catch (error) {
    signal.throwIfAborted();
    const code = Number(/\b(\d{4}):/.exec(messageOf(error))?.[1]);
    const [status = 502] = STATUSES.find(([, codes]) => codes.includes(code)) ?? [];
    return new Response(messageOf(error), { status });
  }
}
