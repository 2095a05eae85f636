import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDatabase } from '../support/history.ts';
import { molt, serve, type Molt } from '../support/molt.ts';
import {
  byLink,
  invitationPath,
  invited,
  PASSWORD,
  person,
  signedIn,
  type Person,
} from '../support/people.ts';

let app: Molt;
let owner: Person;
beforeAll(async () => void (app = await serve()));
afterAll(() => app.stop());

const signIn = (name: string, password = PASSWORD, query = '') =>
  person(app).submit(`/sign-in${query}`, { name, password });
const pathOf = async (who: Person) => `/api/admin/members/${(await who.json('GET', '/api/account')).id}`;
async function tokenOf(who: Person) {
  const { id, token } = await who.json('POST', '/api/account/tokens', { name: 'script' });
  return { id, token, ...person(app, { authorization: `Bearer ${token}` }) };
}

test('nobody can claim a new server without its link or its admin token', async () => {
  expect((await signIn('Owner', '')).status).toBe(400);
  expect(await person(app).status('POST', '/api/sign-in-links')).toBe(401);
  expect((await person(app).submit('/invite/guess', { name: 'first', password: PASSWORD })).status).toBe(404);
  expect((await app.json('GET', '/api/admin/members')).members).toEqual([]);
});

test("a link preview's GET or HEAD spends no sign-in link or invitation, and signs nobody in", async () => {
  const invitation = await app.json('POST', '/api/admin/invitations', {});
  for (const url of [app.link, app.link.replace('?', '/__data.json?'), invitation.url]) {
    for (const method of ['HEAD', 'GET', 'GET']) {
      const response = await fetch(url, { method, headers: { accept: 'text/html' }, redirect: 'manual' });
      expect([response.status, response.headers.getSetCookie()]).toEqual([200, []]);
      expect(await response.text()).not.toContain('has been used');
    }
  }
  expect(await app.json('GET', '/api/admin/members')).toMatchObject({
    members: [],
    invitations: [{ id: invitation.id }],
  });
});

test('the printed link makes the first admin, who can then take a name and a password', async () => {
  owner = await byLink(app);
  expect(await owner.json('GET', '/api/account')).toMatchObject({ role: 'admin', hasPassword: false });
  expect((await signIn('Owner', '')).status).toBe(400);
  expect(await owner.status('PATCH', '/api/account', { password: 'short' })).toBe(400);
  expect(await owner.status('PATCH', '/api/account', { name: 'evil\u202e' })).toBe(400);
  await owner.json('PATCH', '/api/account', { name: 'Öperator', password: PASSWORD });

  const response = await signIn(' öPERATOR ', PASSWORD, '?next=/admin/members');
  expect(response.headers.get('location')).toBe('/admin/members');
  expect(response.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
  expect((await signIn('Öperator', PASSWORD, '?next=//elsewhere.example')).headers.get('location')).toBe('/');
  const forged = person(app, { origin: 'http://elsewhere.example' });
  expect((await forged.submit('/sign-in', { name: 'Öperator', password: PASSWORD })).status).toBe(403);
});

test('only a link that a command made for this machine submits itself', async () => {
  const submits = async (who: Pick<Person, 'json'>) =>
    (await (await fetch((await who.json('POST', '/api/sign-in-links', {})).url)).text()).includes(
      'submit-form.js',
    );
  expect([await submits(app), await submits(owner)]).toEqual([true, false]);
});

test('a shared link that is dead says that it is private or gone, and not which', async () => {
  const browser = person(app, { accept: 'text/html' });
  const { resultId } = await app.json('POST', '/run', { body: 'return 1' });
  for (const id of [resultId, 'f'.repeat(32)]) {
    for (const path of [
      `/receipts/${id}`,
      `/results/${id}`,
      `/receipts/${id}.html`,
      `/suites/${id}`,
      `/compare?a=${id}&b=${id}`,
    ]) {
      const page = await browser.send('GET', (await browser.send('GET', path)).headers.get('location')!);
      expect(await page.text(), path).toContain('is private, or has been deleted');
    }
    expect((await person(app).json('GET', `/receipts/${id}.json`)).error).toContain(
      'is private, or has been deleted',
    );
  }
});

test('the last admin cannot be demoted or removed, even by two admins at once', async () => {
  const path = await pathOf(owner);
  expect(await owner.status('PATCH', path, { role: 'member' })).toBe(409);
  expect(await owner.status('DELETE', path)).toBe(409);

  const second = await pathOf(await invited(app, 'second', 'admin'));
  const replies = await Promise.all([second, path].map((each) => app.api('PATCH', each, { role: 'member' })));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  await app.json('PATCH', path, { role: 'admin' });
  await app.json('DELETE', second);
});

test('an invitation makes one account, and a name that is taken does not use it up', async () => {
  const path = await invitationPath(app);
  const join = async (name: string) => (await person(app).submit(path, { name, password: PASSWORD })).status;
  expect(await join('ÖPERATOR')).toBe(409);
  expect((await Promise.all(['one', 'two', 'three'].map(join))).sort()).toEqual([303, 404, 404]);

  const { id, url } = await app.json('POST', '/api/admin/invitations', {});
  expect((await fetch(url)).status).toBe(200);
  await app.json('DELETE', `/api/admin/invitations/${id}`);
  expect((await fetch(url)).status).toBe(404);
});

test("a token has its account's present role, cannot make credentials, and can be revoked", async () => {
  const member = await invited(app, 'scripter');
  const [script, owners] = [await tokenOf(member), await tokenOf(owner)];
  expect(await script.status('GET', '/api/runs')).toBe(200);
  expect(await script.status('GET', '/api/admin/members')).toBe(403);
  expect(await script.status('POST', '/api/account/tokens', { name: 'more' })).toBe(409);
  expect(await script.status('PATCH', '/api/account', { password: PASSWORD })).toBe(409);
  expect(await member.status('DELETE', `/api/account/tokens/${owners.id}`)).toBe(404);
  expect(await member.json('GET', '/api/account/tokens')).toEqual({
    tokens: [
      {
        id: script.id,
        name: 'script',
        owner: 'scripter',
        createdAt: expect.any(Number),
        usedAt: expect.any(Number),
      },
    ],
  });

  await app.json('PATCH', await pathOf(member), { role: 'admin' });
  expect(await script.status('GET', '/api/admin/members')).toBe(200);
  await owner.json('DELETE', `/api/account/tokens/${script.id}`);
  expect(await script.status('GET', '/api/runs')).toBe(401);
});

test.each([
  ['removed', 'DELETE', 401],
  ['demoted', 'PATCH', 403],
])('an admin who is %s keeps no way back', async (name, method, status) => {
  const admin = await invited(app, name, 'admin');
  const script = await tokenOf(admin);
  const invitation = await admin.json('POST', '/api/admin/invitations', { role: 'admin' });
  const link = await admin.json('POST', '/api/sign-in-links', { user: 'Öperator' });
  await app.json(method, await pathOf(admin), { role: 'member' });

  for (const who of [admin, script]) expect(await who.status('GET', '/api/admin/members')).toBe(status);
  expect((await fetch(invitation.url)).status).toBe(404);
  await expect(byLink(app, link.url)).rejects.toThrow('Not signed in');
});

test('a new password takes the current one, and ends the other sessions', async () => {
  const here = await invited(app, 'careful');
  const there = signedIn(app, await signIn('careful'));
  const password = 'another made-up password';
  expect(await here.status('PATCH', '/api/account', { password })).toBe(400);
  expect(await here.status('PATCH', '/api/account', { name: 'Öperator' })).toBe(409);
  expect(await here.status('PATCH', '/api/account', { password, currentPassword: PASSWORD })).toBe(200);
  expect([await here.status('GET', '/api/runs'), await there.status('GET', '/api/runs')]).toEqual([200, 401]);
  expect((await signIn('careful')).status).toBe(400);
  expect((await signIn('careful', password)).status).toBe(303);
});

test('guessing is stopped whatever address it claims, and `molt open` lets the admin back in', async () => {
  const guess = async (n: number) => {
    const guesser = person(app, { 'cf-connecting-ip': `192.0.2.${n}`, 'x-forwarded-for': `192.0.2.${n}` });
    return (await guesser.submit('/sign-in', { name: 'Öperator', password: `guess ${n}` })).status;
  };
  expect((await Promise.all([1, 2, 3, 4, 5, 6, 7].map(guess))).sort()).toEqual([
    400, 400, 400, 400, 400, 429, 429,
  ]);
  const locked = await signIn('Öperator');
  expect([locked.status, await locked.text()]).toEqual([
    429,
    expect.stringMatching(/Try again in 1\d minutes/),
  ]);
  expect((await signIn('scripter')).status).toBe(303);

  owner = await byLink(app, (await molt(['open'], app)).stdout.trim());
  const password = 'a password to remember';
  expect(await owner.json('PATCH', '/api/account', { password })).toMatchObject({
    name: 'Öperator',
    needsPassword: true,
  });
  expect((await signIn('Öperator', password)).status).toBe(303);

  const named = await byLink(app, (await molt(['open', '--user', 'scripter'], app)).stdout.trim());
  expect(await named.json('GET', '/api/account')).toMatchObject({ name: 'scripter', needsPassword: false });
  expect(await molt(['open', '--user', 'nobody'], app)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no such member'),
  });
});

test('writes are audited, refusals and reads are not, and the database holds no credential', async () => {
  const newest = async () => (await app.json('GET', '/api/admin/audit')).entries[0];
  const { id } = await owner.json('POST', '/api/runs', { scenario: 'wordcount' });
  await app.follow(id);
  await owner.status('POST', '/api/runs', { scenario: 'nothing' });
  expect(await newest()).toMatchObject({ actor: 'Öperator', request: 'POST /api/runs' });

  const path = await invitationPath(app);
  const member = signedIn(app, await person(app).submit(path, { name: 'audited', password: PASSWORD }));
  expect(await newest()).toMatchObject({ actor: 'audited', detail: 'Joined by invitation' });
  const secrets = [
    PASSWORD,
    path.split('/')[2]!,
    (await tokenOf(member)).token,
    member.headers.cookie!.split('=')[1]!,
  ];

  await app.stop();
  const db = openDatabase(app.cwd);
  const tables = ['users', 'sessions', 'invitations', 'api_tokens', 'audit_log'];
  const stored = JSON.stringify(tables.map((table) => db.prepare(`select * from ${table}`).all()));
  db.close();
  expect(stored).toContain('audited');
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});
