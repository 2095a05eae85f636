import { globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { accessTo } from '#auth/routes.ts';
import { ROOT } from '#local/paths.ts';
import { serve, type Molt } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { byLink, invited, person, type Person } from '../support/people.ts';

const FOLDER = join(ROOT, 'src/routes');
const PRIVATE = 'private-scenario';

/** Every method of every route in src/routes. Signing out comes last. */
const ROUTES = globSync('**/+{server.ts,page.svelte,page.server.ts}', { cwd: FOLDER })
  .flatMap((file) => {
    const id = join('/', dirname(file));
    const source = readFileSync(join(FOLDER, file), 'utf8');
    if (basename(file) === '+page.svelte') return [{ id, method: 'GET', suffix: '' }];
    if (basename(file) === '+page.server.ts') {
      const data = { id, method: 'GET', suffix: '/__data.json' };
      return source.includes('export const actions') ? [data, { id, method: 'POST', suffix: '' }] : [data];
    }
    const methods = new Set(source.match(/\b(?:GET|POST|PUT|PATCH|DELETE)\b(?=\s*[:=,}(])/g));
    if (methods.size === 0) throw new Error(`No method was found in ${file}.`);
    return [...methods].map((method) => ({ id, method, suffix: '' }));
  })
  .sort((a, b) => Number(a.id === '/sign-out') - Number(b.id === '/sign-out'));

let app: Molt;
let run: string;
let people: Record<'visitor' | 'member' | 'admin', Person>;

beforeAll(async () => {
  app = await serve();
  run = (await app.heal({ ...brokenDouble, name: PRIVATE, export: 'double' })).id;
  people = { visitor: person(app), admin: await byLink(app), member: await invited(app, 'member') };
});
afterAll(() => app.stop());

/** Reads name a private run. Writes name nothing and carry a broken body, so that the walk changes nothing. */
async function visit(who: Person, { id, method, suffix }: (typeof ROUTES)[number]) {
  const reads = method === 'GET';
  const path = id.replace(/\/\[\[\w+\]\]/g, '').replace(/\[[.\w=]+\]/g, reads ? run : 'nothing');
  const query = reads ? `?run=${run}&a=${run}&b=${run}` : '';
  const response = await who.send(
    method,
    (path + suffix).replace('//', '/') + query,
    reads ? undefined : '{',
  );
  const text = await response.text();
  // SvelteKit sends a redirect of a page's data as a document.
  const toSignIn = text.startsWith('{"type":"redirect"') && text.includes('"/sign-in');
  return { status: suffix && toSignIn ? 401 : response.status, text, headers: response.headers };
}

test('whatever is under an admin path is for admins', () => {
  const ids = ROUTES.map(({ id }) => id).filter((id) => /\/admin\b|sign-in-links/.test(id));
  expect(ids).toEqual(expect.arrayContaining(['/admin', '/api/admin/members/[id]', '/api/sign-in-links']));
  expect(ids.filter((id) => accessTo(id) !== 'admin')).toEqual([]);
  expect(accessTo('/a-route-that-nobody-listed')).toBe('admin');
});

test("a run's socket is closed to visitors, and the proxy to all but runs", async () => {
  const { visitor, member, admin } = people;
  expect(await Promise.all([visitor, member, admin].map((who) => who.watch(run)))).toEqual([401, 101, 101]);
  const { token } = await admin.json('POST', '/api/account/tokens', { name: 'walk' });
  for (const who of [visitor, member, admin, person(app, { authorization: `Bearer ${token}` })]) {
    for (const path of ['chat/completions', 'messages', 'responses', 'models'])
      expect(await who.status('POST', `/ai/v1/${path}`, {}), path).toBe(401);
  }
});

test("no write takes an admin's cookie from another site", async () => {
  const forged = person(app, { ...people.admin.headers, origin: 'http://elsewhere.example' });
  for (const route of ROUTES.filter(({ method }) => method !== 'GET'))
    expect.soft((await visit(forged, route)).status, `${route.method} ${route.id}`).toBe(403);
  expect(await forged.watch(run)).toBe(403);
});

test.each(['visitor', 'member', 'admin'] as const)(
  'every route gives the %s just what is listed',
  async (role) => {
    for (const route of ROUTES) {
      const name = `${route.method} ${route.id}${route.suffix}`;
      const access = accessTo(route.id);
      const { status, text, headers } = await visit(people[role], route);
      if (role === 'visitor') expect.soft(text, name).not.toContain(PRIVATE);
      if (role === 'visitor' && access !== 'public') expect.soft(status, name).toBe(401);
      else if (role === 'member' && access === 'admin') expect.soft(status, name).toBe(403);
      else {
        expect.soft(status, name).toBeLessThan(500);
        if (role !== 'visitor') expect.soft([401, 403], name).not.toContain(status);
      }
      if (status === 200 && headers.get('content-type')?.includes('text/html'))
        expect
          .soft(
            headers.get('content-security-policy') ??
              /<meta http-equiv="content-security-policy".*/.exec(text)?.[0] ??
              '',
            name,
          )
          .toMatch(/default-src '(self|none)'/);
    }
  },
);
