import { globSync, statSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { afterAll, describe, expect, test } from 'vitest';
import { serve } from '../support/molt.ts';
import { post } from './support.ts';

const app = await serve();
afterAll(() => app.stop());

const STORES = '/api/admin/stores';
const capabilities = ['durableObjectFetch', 'd1Read', 'kvRead', 'r2Read', 'spawn'];
const HELPERS = `
  const put = (name, path, body) => labDo.fetch(name, { method: 'PUT', path, body });
  const get = async (name, path) => (await labDo.fetch(name, { method: 'GET', path })).value;
  const sql = async (name, sql, params) =>
    (await labDo.fetch(name, { method: 'POST', path: '/sql/query', body: { sql, params } })).rows;`;
const run = (body: string) => post(app, '/run', { body: HELPERS + body, capabilities });
async function result(body: string) {
  const reply = await run(body);
  expect(reply).toMatchObject({ ok: true });
  return reply.result;
}

describe('no value is changed on its way', () => {
  const ODD = `[NaN, -Infinity, -0, undefined, 2n ** 64n, new Date(NaN), new Set([1]), { $set: [1] }]`;
  const SHOW = `(all) => all.map((one) => Object.is(one, -0) ? '-0' : typeof one + ' ' + one)`;
  const SHOWN = [
    ...['number NaN', 'number -Infinity', '-0', 'undefined undefined', 'bigint 18446744073709551616'],
    ...['object Invalid Date', 'object [object Set]', 'object [object Object]'],
  ];

  test('to the next step, from a child, or through a store', async () => {
    const steps = [{ body: `return ${ODD}` }, { body: `return (${SHOW})(input)` }];
    expect((await post(app, '/run/chain', { steps })).result).toEqual(SHOWN);
    expect(await result(`return (${SHOW})(await spawn('return ${ODD}'))`)).toEqual(SHOWN);
    expect(await result(`await put('odd', 'k', ${ODD}); return (${SHOW})(await get('odd', 'k'))`)).toEqual(
      SHOWN,
    );
  });

  test('what a store cannot keep is an error', async () => {
    expect((await run(`await put('odd', 'k', { a: new WeakMap() })`)).error).toMatch(
      /\.body\.a` is .*WeakMap/,
    );
    for (const param of ['NaN', '1n'])
      expect((await run(`await d1.query('SELECT ?', [${param}])`)).error).toContain('a finite number');
  });

  test('from SQL, whose large integers come as BigInts', async () => {
    const select = `SELECT 9007199254740993 AS id, 1e18 AS real, 'i7' AS text, ? AS n, 9e999 AS far ORDER BY 1;`;
    const row = {
      id: { $bigint: '9007199254740993' },
      real: 1e18,
      text: 'i7',
      n: 1,
      far: { $number: 'Infinity' },
    };
    expect(await result(`return (await d1.query("${select}", [1])).results`)).toEqual([row]);
    expect(await app.json('POST', `${STORES}/sql`, { sql: select, params: [1] })).toEqual({ rows: [row] });

    await result(`await sql('ids', 'CREATE TABLE t (id)')`);
    const returning = await run(`await sql('ids', 'INSERT INTO t VALUES (9007199254740993) RETURNING id')`);
    expect(returning.error).toContain('too large to be read exactly');
    expect(await result(`return sql('ids', 'SELECT * FROM t')`)).toEqual([]);
  });

  test('from an upload', async () => {
    const user = '{"id":12345678901234567890,"share":0.12345678901234567890123}';
    await app.json('PUT', `${STORES}/kv`, `{"user": ${user}, "__proto__": 9007199254740993}`);
    await app.json('PUT', `${STORES}/tables?name=big`, 'id,mass\n9007199254740993,1.23456789012345E+18');
    expect(
      await result(
        `return [await kv.get('user'), await kv.get('__proto__'), (await d1.query('SELECT * FROM big')).results]`,
      ),
    ).toEqual([user, '9007199254740993', [{ id: '9007199254740993', mass: 1.23456789012345e18 }]]);
  });

  test.each([
    ['/run', '{"body": "return input", "input": {"id": 9007199254740993}}'],
    ['/run/chain', '{"steps": [{"body": "return input", "props": [1e999]}]}'],
    [`${STORES}/sql`, '{"sql": "SELECT ?", "params": [9007199254740993]}'],
  ])('%s refuses a number that it would change', async (path, body) => {
    const reply = await app.api('POST', path, body);
    expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('Put it in quotes')]);
  });

  test('r2.list gives every key unless it is given a limit', async () => {
    const keys = Array.from({ length: 501 }, (_, index) => index);
    await pMap(keys, (key) => app.json('PUT', `${STORES}/r2?key=${key}`, 'x'), { concurrency: 8 });
    expect(await result('return [(await r2.list()).length, (await r2.list("", 500)).length]')).toEqual([
      501, 500,
    ]);
  });

  test('a log that is cut says so', async () => {
    expect((await run('console.log("x".repeat(20_000))')).logs).toMatch(/x… \(the rest of the log is cut\)$/);
  });
});

describe('what code runs write is bounded', () => {
  const fill = (megabytes: number) =>
    `CREATE TABLE IF NOT EXISTS t (x); INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${megabytes}) SELECT zeroblob(1e6) FROM n`;
  const onDisk = () =>
    globSync('**/stores/*.sqlite*', { cwd: join(app.cwd, '.molt') }).reduce(
      (sum, path) => sum + (statSync(join(app.cwd, '.molt', path), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  const overBudget = (words: string) => ({ reason: 'budget', error: expect.stringContaining(words) });

  test('a statement that is undone leaves nothing on the disk', async () => {
    expect(await run(`await sql('large', '${fill(60)}')`)).toMatchObject(overBudget('50 MB at most'));
    expect(await run(`await sql('large', '${fill(600)}')`)).toMatchObject(overBudget('undone'));
    expect((await run(`await d1.query('${fill(60)}')`)).error).toContain('read-only');
    expect(onDisk()).toBeGreaterThan(0);
    expect(onDisk()).toBeLessThan(10e6);
  });

  test('a full store keeps what it has, and takes more once some is deleted', async () => {
    const write = `for (let n = 0; n < 600; n++) await put('one', 'k' + n, 'x'.repeat(900_000))`;
    await result(`await sql('one', '${fill(47)}')`);
    expect(await run(write)).toMatchObject(overBudget('50 MB at most'));
    await result(`await sql('one', 'DELETE FROM t'); await put('one', 'more', await get('one', 'k0'))`);
  });

  test('the stores together are full until an admin deletes one', async () => {
    const write = `for (const name of ['a', 'b', 'c', 'd']) await sql(name, '${fill(45)}')`;
    expect(await run(write)).toMatchObject(overBudget('200 MB in all'));
    const { labDo } = await app.json('GET', STORES);
    expect(labDo.stores.slice(0, 4).map(({ name }: { name: string }) => name)).toEqual([
      'one',
      'a',
      'b',
      'c',
    ]);
    await app.json('DELETE', `${STORES}/labdo?key=one`);
    expect(await result(`await sql('d', '${fill(45)}'); return get('one', 'k0')`)).toBe(null);
  });

  test('a run uses a limited number of stores', async () => {
    expect(await run(`for (let n = 0; ; n++) await get('n' + n, 'k')`)).toMatchObject(
      overBudget('200 labDo stores'),
    );
  });
});
