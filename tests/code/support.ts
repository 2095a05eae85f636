import type { Molt } from '../support/molt.ts';

/** Posts to a /run route, and gives the reply with its status. */
export async function post(app: Molt, path: string, request: unknown) {
  const response = await app.api('POST', path, request);
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on the shape
  return { status: response.status, ...((await response.json()) as any) };
}
