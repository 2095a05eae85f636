type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/**
 * A fetch that asks for JSON that it has seen before only if that has changed.
 * GitHub does not count the answer "not modified" against the rate limit.
 */
export function conditionalFetch(send: Fetch): Fetch {
  const seen = new Map<string, { etag: string; body: string; headers: Headers }>();
  return async (url, init) => {
    if (init.method !== 'GET') return send(url, init);
    const known = seen.get(url);
    const headers = new Headers(init.headers);
    if (known) headers.set('if-none-match', known.etag);
    const response = await send(url, { ...init, headers });
    if (known && response.status === 304) {
      // Octokit's paging reads the reply's address.
      return Object.defineProperty(new Response(known.body, { headers: known.headers }), 'url', {
        value: url,
      });
    }

    const etag = response.headers.get('etag');
    if (etag && response.status === 200 && response.headers.get('content-type')?.includes('json'))
      seen.set(url, { etag, body: await response.clone().text(), headers: response.headers });
    return response;
  };
}
