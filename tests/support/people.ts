import WebSocket from 'ws';
import type { Molt } from './molt.ts';

export const PASSWORD = 'a made-up password';

export type Person = ReturnType<typeof person>;

/** Someone who sends these headers with every request, and follows no redirect. */
export function person(app: Molt, headers: Record<string, string> = {}) {
  const send = (method: string, path: string, body?: unknown) =>
    fetch(app.url + path, {
      method,
      headers: { origin: app.url, ...headers },
      redirect: 'manual',
      body: typeof body === 'object' ? JSON.stringify(body) : (body as string | undefined),
    });
  return {
    headers,
    send,
    async status(...request: Parameters<typeof send>) {
      const response = await send(...request);
      await response.arrayBuffer();
      return response.status;
    },
    json: (...request: Parameters<typeof send>): ReturnType<Molt['json']> =>
      send(...request).then((response) => response.json()),
    /** Submits a form as a browser without scripts does. */
    submit: (path: string, fields: Record<string, string> = {}) =>
      fetch(app.url + path, {
        method: 'POST',
        headers: { origin: app.url, accept: 'text/html', ...headers },
        redirect: 'manual',
        body: new URLSearchParams(fields),
      }),
    /** 101 if the run's socket opens, else the status with which it is refused. */
    watch: (id: string) =>
      new Promise<number | undefined>((resolve) => {
        const socket = new WebSocket(`${app.url.replace('http', 'ws')}/ws/loop?run=${id}`, {
          headers: { origin: app.url, ...headers },
        });
        socket.on('open', () => (resolve(101), socket.close()));
        socket.on('unexpected-response', (_, response) => resolve(response.resume().statusCode));
      }),
  };
}

export function signedIn(app: Molt, response: Response): Person {
  const cookie = response.headers.getSetCookie()[0]?.split(';')[0];
  if (!cookie) throw new Error(`Not signed in: HTTP ${response.status}`);
  return person(app, { cookie });
}

/** Presses the button on a sign-in link's page. */
export const spendLink = (link: string) =>
  fetch(link, {
    method: 'POST',
    headers: { accept: 'text/html' },
    redirect: 'manual',
    body: new URL(link).searchParams,
  });

export const byLink = async (app: Molt, link = app.link) => signedIn(app, await spendLink(link));

export const invitationPath = async (app: Molt, role = 'member') =>
  new URL((await app.json('POST', '/api/admin/invitations', { role })).url).pathname;

export const invited = async (app: Molt, name: string, role = 'member') =>
  signedIn(app, await person(app).submit(await invitationPath(app, role), { name, password: PASSWORD }));
