export type HostClient = (method: string, path: string, body?: object) => Promise<Response>;

/** The local Node host, which does for the Worker what only a process can. */
export function hostOf({ MOLT_HOST_URL, MOLT_HOST_SECRET }: Env): HostClient {
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${MOLT_HOST_SECRET}` };
    const response = await fetch(`${MOLT_HOST_URL}${path}`, {
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  };
}
