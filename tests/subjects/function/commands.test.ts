import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { publicKeyOf, signed } from '#core/receipt/signing.ts';
import { verifyReceipt } from '#subjects/function/proof/index.ts';
import { GuestPool } from '#local/guests/pool.ts';
import { ADMIN_TOKEN, molt, serve, tempFolder, type Molt } from '../../support/molt.ts';
import { brokenDouble, double } from '../../support/scenarios.ts';
import { grade } from './scenarios.ts';

const SALT = 'a salt of sixteen or more';
const pool = new GuestPool();
const elsewhere = tempFolder();
let app: Molt;
let receipt: HealReceipt;
let publicKey: string;

function file(name: string, content: string | object): string {
  const path = join(elsewhere, name);
  writeFileSync(
    path,
    typeof content === 'string'
      ? content
      : name.endsWith('.json')
        ? JSON.stringify(content, null, 2)
        : stringify(content),
  );
  return path;
}
async function json(args: string[], options: Parameters<typeof molt>[1] = {}) {
  const { code, stdout } = await molt([...args, '--json'], options);
  return { code, ...JSON.parse(stdout) };
}

beforeAll(async () => {
  app = await serve();
  receipt = await app.heal({ ...brokenDouble, salt: SALT });
  ({ publicKey } = await (await fetch(`${app.url}/.well-known/molt-key.json`)).json());
});
afterAll(() => Promise.all([app.stop(), pool.close()]));

describe('molt check', () => {
  test('prints survivors, and suggestions that can be pasted under the fixtures', async () => {
    const path = file('grade.yaml', grade);
    const { code, stdout } = await molt(['check', path]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/line 2: `>=` became `>`.*\n +- if \(score >= 90\).*\n +\+ if \(score > 90\)/);
    const before = await json(['check', path]);
    const pasted = file(
      'pasted.yaml',
      readFileSync(path, 'utf8') + stdout.match(/^ {2}- \{.*\n/gm)!.join(''),
    );
    expect((await json(['check', pasted])).mutants.caught).toBeGreaterThan(before.mutants.caught);
  });

  test('checks every file of a folder, and gives each problem its line', async () => {
    mkdirSync(join(elsewhere, 'folder'));
    file('folder/a.yaml', 'name: a\nprompt: A\nfixtures:\n  - { args: 1, expect: 1 }\n');
    file(
      'folder/b.yml',
      'name: b\nprompt: B\nreference: export const b = (n) => n\nfixtures:\n  - { args: [1], expect: 1 }\n  - { args: [2], expect: 3 }\n',
    );
    file('folder/c.json', double);
    expect(await json(['check', join(elsewhere, 'folder')])).toMatchObject({
      code: 1,
      ok: false,
      scenarios: [
        { problems: [{ field: 'fixtures[0].args', line: 4 }] },
        { problems: [{ field: 'fixtures[1]', line: 6 }] },
        { ok: true },
      ],
    });
    expect((await molt(['check', 'missing.yaml'])).code).toBe(2);
  });

  test('the API gives the same answer, and 200 for an invalid scenario', async () => {
    const check = (scenario: unknown) => app.json('POST', '/api/scenarios/check', { scenario });
    const path = file('grade.yaml', grade);
    const local = await json(['check', path]);
    expect(local).toMatchObject(await check(grade));
    expect(await json(['check', path], { env: { MOLT_URL: app.url, MOLT_TOKEN: ADMIN_TOKEN } })).toEqual(
      local,
    );
    expect(await check({ ...grade, attempts: 0 })).toMatchObject({
      ok: false,
      problems: [{ field: 'attempts' }],
    });
    expect((await check('wordcount')).ok).toBe(true);
  });
});

describe('a receipt', () => {
  const verify = (text: string, key = publicKey) =>
    verifyReceipt(pool, text, [{ publicKey: key, origin: 'a key' }]);

  /** The document with each of its values changed in turn. */
  function* tamperings(value: unknown): Generator<unknown> {
    if (typeof value !== 'object' || value === null)
      return yield typeof value === 'string' ? `${value} ` : Number(value) + 1;
    yield Array.isArray(value) ? [...value, null] : { ...value, extra: null };
    for (const [key, item] of Object.entries(value)) {
      for (const changed of tamperings(item))
        yield Array.isArray(value) ? value.with(Number(key), changed) : { ...value, [key]: changed };
    }
  }

  test('fails with any value changed, and passes however it is laid out', async () => {
    const forgeries = [...tamperings(receipt)];
    expect(forgeries.length).toBeGreaterThan(100);
    for (const forgery of forgeries) expect((await verify(JSON.stringify(forgery))).ok).toBe(false);
    const reversed = Object.fromEntries(Object.entries(receipt).reverse());
    expect((await verify(JSON.stringify(reversed, null, '\t').replace('1e-9', '1.0e-09'))).ok).toBe(true);
  });

  test.each([
    ['{', '{"verdict":"FAILED",'],
    ['{', '{"\\u0076erdict":"FAILED",'],
    ['"reason":null', '"reason":1e999'],
    ['"failed":0', '"failed":-0'],
    ['"format":1', '"format":1.00000000000000000001'],
  ])('fails when %s becomes %s, which parses to the same', async (from, to) => {
    expect(await verify(JSON.stringify(receipt).replace(from, to))).toMatchObject({
      ok: false,
      findings: [{ subject: 'signature' }],
    });
  });

  test('fails when a trusted key signed checks that do not reproduce', async () => {
    const { signature, ...body } = receipt;
    const { faulted } = body.sources;
    const checks = body.checks.map((check) => ({ ...check, source: faulted }));
    for (const lie of [{ checks, sources: { ...body.sources, healed: faulted } }, { checks: [] }]) {
      const { ok, findings } = await verify(
        JSON.stringify(signed({ ...body, ...lie }, 'liar')),
        publicKeyOf('liar'),
      );
      expect(ok).toBe(false);
      expect(findings).toContainEqual(expect.objectContaining({ subject: 'checks', status: 'failed' }));
    }
  });

  test('of another kind is checked by signature, and says so', async () => {
    const other = signed(
      { format: 1, id: 'a1', kind: 'code', verdict: 'FAILED', reason: 'runtime' },
      'secret',
    );
    const { ok, findings } = await verify(JSON.stringify(other), publicKeyOf('secret'));
    expect([ok, findings.at(-1)?.message]).toEqual([true, expect.stringContaining('signature alone')]);
  });
});

describe('molt verify', () => {
  test('trusts only a given key, the URL’s or this instance’s', async () => {
    const path = file('receipt.json', receipt);
    expect(await json(['verify', path])).toMatchObject({
      code: 1,
      findings: [{ status: 'confirmed' }, { subject: 'key' }],
    });
    expect((await json(['verify', path, '--key', publicKeyOf('another')])).code).toBe(1);
    expect((await json(['verify', path, '--key', publicKey])).code).toBe(0);

    const link = `${app.url}/receipts/${receipt.id}`;
    expect(await json(['verify', link])).toMatchObject({
      code: 2,
      error: expect.stringContaining('private'),
    });
    expect((await json(['verify', link], { cwd: app.cwd })).code).toBe(0);
    await app.json('PUT', `/api/runs/${receipt.id}/share`);
    expect((await json(['verify', link])).code).toBe(0);
  });

  test('runs the hidden fixtures of a scenario, and says what it could not confirm', async () => {
    const withScenario = (scenario: object) =>
      json([
        'verify',
        file('receipt.json', receipt),
        '--key',
        publicKey,
        '--scenario',
        file('scenario.yaml', scenario),
      ]);
    const ending = async (scenario: object) => {
      const { code, findings } = await withScenario(scenario);
      return [
        code,
        ...findings.slice(3).map(({ subject, status }: Record<string, string>) => `${subject} ${status}`),
      ];
    };
    const fixtures = double.fixtures.with(2, { args: [7], expect: 15, hidden: true });
    expect(await ending({ ...brokenDouble, salt: SALT })).toEqual([
      0,
      'scenario confirmed',
      'hidden confirmed',
    ]);
    expect(await ending(brokenDouble)).toEqual([0, 'scenario unconfirmed', 'hidden confirmed']);
    expect(await ending({ ...brokenDouble, salt: SALT, fixtures })).toEqual([1, 'scenario failed']);
    expect(await ending({ ...brokenDouble, fixtures })).toEqual([
      1,
      'scenario unconfirmed',
      'hidden failed',
      'hidden failed',
    ]);
  });

  test('needs no running server, and passes a FAILED receipt that is genuine', async () => {
    const failed = await app.heal({
      ...double,
      attempts: 1,
      fault: { source: 'export const double = () => "no"' },
    });
    await app.stop();
    const { code, stdout } = await molt(['verify', file('failed.json', failed)], { cwd: app.cwd });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/VERIFIED .* ended FAILED/)]);
  });
});
