import { environmentOf } from '#auth/gate.ts';

/** Lets pages of the origins in MOLT_CORS_ORIGIN call the API with a token. Cookies are never allowed across origins. */
export async function withCors(
  request: Request,
  env: Env,
  answer: () => Promise<Response>,
): Promise<Response> {
  const origin = request.headers.get('origin');
  const preflight = request.method === 'OPTIONS';
  if (!origin && !preflight) return answer();

  const inner = preflight ? new Response() : await answer();
  const response = new Response(inner.body, inner);
  const allowed = environmentOf(env).MOLT_CORS_ORIGIN?.split(',') ?? [];
  const match = allowed
    .map((each) => each.trim().replace(/\/+$/, ''))
    .find((each) => each === '*' || each === origin);
  response.headers.append('vary', 'Origin');
  if (match) response.headers.set('access-control-allow-origin', match);
  if (preflight) {
    response.headers.set(
      'access-control-allow-methods',
      new URL(request.url).pathname.startsWith('/api/')
        ? 'GET, POST, PUT, PATCH, DELETE, OPTIONS'
        : 'GET, POST, OPTIONS',
    );
    response.headers.set('access-control-allow-headers', 'Authorization, Content-Type');
  }
  return response;
}
