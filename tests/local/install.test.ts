import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '#local/paths.ts';
import { tempFolder } from '../support/molt.ts';

const execute = promisify(execFile);

test(
  'the packed tarball installs with no build tools, and its command and typed client work',
  { timeout: 400_000 },
  async () => {
    const cwd = tempFolder();
    // The checkout is built already, and other tests are using that build.
    const env = { ...process.env, MOLT_SETTING_UP: '1' };
    const packed = await execute('npm', ['pack', '--silent', '--pack-destination', cwd], { cwd: ROOT, env });
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module", "private": true }');
    await execute(
      'npm',
      ['install', '--prefix', cwd, '--prefer-offline', '--no-audit', join(cwd, packed.stdout.trim())],
      { cwd },
    );
    for (const tool of ['vite', 'typescript', 'svelte', 'molt/src'])
      expect(existsSync(join(cwd, 'node_modules', tool)), tool).toBe(false);

    const molt = join(cwd, 'node_modules/.bin/molt');
    const { stdout } = await execute(process.execPath, [molt, 'run', 'wordcount', '--json'], {
      cwd,
      env: {},
    });
    expect(JSON.parse(stdout).verdict).toBe('HEALED');

    const server = spawn(process.execPath, [molt, 'serve', '--port', '0'], {
      cwd,
      env: { MOLT_ADMIN_TOKEN: 'made-up' },
    });
    onTestFinished(() => void server.kill());
    let printed = '';
    while (!printed.includes('token=')) printed += (await once(server.stdout, 'data'))[0];
    const baseUrl = /http:\/\/[\d.:]+/.exec(printed)![0];
    expect((await fetch(`${baseUrl}/favicon.svg`)).status).toBe(200);

    writeFileSync(
      join(cwd, 'use.ts'),
      `import { createClient } from 'molt/client';
     const client = createClient({ baseUrl: '${baseUrl}', token: 'made-up' });
     const reply = await client.runSandbox({ body: 'return 6 * 7' });
     // @ts-expect-error The types are real.
     void client.noSuchMethod;
     console.log(JSON.stringify(reply));`,
    );
    await execute(
      process.execPath,
      [
        join(ROOT, 'node_modules/typescript/bin/tsc'),
        '--noEmit',
        '--strict',
        '--module',
        'nodenext',
        '--target',
        'es2024',
        'use.ts',
      ],
      { cwd },
    );
    expect(JSON.parse((await execute(process.execPath, ['use.ts'], { cwd })).stdout)).toMatchObject({
      ok: true,
      result: 42,
    });
  },
);
