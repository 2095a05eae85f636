import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve, type Molt } from '../support/molt.ts';
import { person } from '../support/people.ts';
import { brokenDouble, DOUBLE_FILE } from '../support/scenarios.ts';

let app: Molt;
beforeAll(async () => void (app = await serve()));
afterAll(() => app.stop());

const save = (name: string, prompt: string) =>
  app.json('POST', '/api/scenarios', {
    scenario: { ...brokenDouble, name, export: 'double', file: DOUBLE_FILE, prompt },
  });
const configure = (demo: object) =>
  app.json('PUT', '/api/admin/demo', { enabled: true, perMinute: 100, ...demo });

async function watchOne() {
  const id = (await person(app).submit('/demo')).headers.get('location')!.split('=')[1]!;
  return (await app.follow(id)).receipt;
}

/** Whether a visitor can get at the run, by any way. */
async function isOpen({ id }: { id: string }) {
  const visitor = person(app);
  const paths = [`/receipts/${id}`, `/receipts/${id}.json`, `/demo?run=${id}`];
  const statuses = await Promise.all([
    visitor.watch(id),
    ...paths.map((path) => visitor.status('GET', path)),
  ]);
  return statuses.some((status) => status! < 400);
}

test('the demo runs the version that an admin chose, whatever is saved later', async () => {
  expect(await configure({ scenario: 'wordcount' })).toMatchObject({ version: null });
  await save('wordcount', 'Unshared');
  expect((await watchOne()).scenario).toMatchObject({ export: 'wordcount', version: null });

  await save('shown', 'First');
  const demo = await configure({ scenario: 'shown' });
  await save('shown', 'Unshared');
  await configure({ ...demo, perDay: 99 });
  expect((await watchOne()).scenario).toMatchObject({ prompt: 'First', version: 1 });
  expect(await configure({ scenario: 'shown@2' })).toMatchObject({ scenario: 'shown', version: 2 });
});

test('a demo run is private for good once the demo has closed or moved on, or an admin has said so', async () => {
  await configure({ scenario: 'shown@1' });
  const [withdrawn, passed, shared] = await Promise.all([watchOne(), watchOne(), watchOne()]);
  await configure({ scenario: 'shown@1', perDay: 98 });
  expect(await app.json('GET', `/api/runs/${withdrawn.id}`)).toMatchObject({
    shared: true,
    owner: 'A visitor',
  });
  await app.json('DELETE', `/api/runs/${withdrawn.id}/share`);
  await app.json('PUT', `/api/runs/${shared.id}/share`);
  expect([await isOpen(withdrawn), await isOpen(passed)]).toEqual([false, true]);

  await configure({ scenario: 'wordcount' });
  expect(await isOpen(passed)).toBe(false);
  const closed = await watchOne();
  await configure({ scenario: 'wordcount', enabled: false });
  await configure({ scenario: 'wordcount' });
  expect([await isOpen(closed), await isOpen(shared)]).toEqual([false, true]);
});
