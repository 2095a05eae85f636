import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { request } from '#client/http.ts';
import { inert } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import type { ConnectionTest } from '#core/api/connection-test.ts';
import type { ServerStatus } from '#core/api/status.ts';
import { readSettings } from '#core/settings/settings.ts';
import { Verifier } from '#subjects/function/verifier.ts';
import { jailView } from '#local/runners/jail-view.ts';
import { jailProblem } from '#local/runners/jail.ts';
import { appliedMigrations } from '#local/data/migrate.ts';
import { withServer } from '../connect.ts';
import { dataFolderOf, readEnvironment, type DataOption, type Environment } from '../environment.ts';
import { EXIT, printJson, shellWord, viewFor } from '../output.ts';
import { withSandbox } from '../sandbox.ts';

/** A `warning` leaves heal runs working. Anything but `ok` says how to fix it. */
interface Finding {
  status: 'ok' | 'warning' | 'failed';
  message: string;
}

const LEAST_FREE_BYTES = 200_000_000;
const ok = (message: string): Finding => ({ status: 'ok', message });
const MARKS = { ok: ['green', '✓'], warning: ['yellow', '!'], failed: ['red', '✗'] } as const;

function checkData(options: DataOption, environment: Environment): Finding {
  const { path, statePath } = dataFolderOf(options, environment);
  accessSync(path, constants.W_OK);
  appliedMigrations(statePath);
  const { bavail, bsize } = statfsSync(path);
  if (bavail * bsize < LEAST_FREE_BYTES)
    throw new Error(`The disk of ${path} is nearly full. Free some space.`);
  for (const file of [join(path, 'secrets.json'), statePath, '.env'].filter((name) => existsSync(name))) {
    if (statSync(file).mode & 0o077) {
      return {
        status: 'warning',
        message: `Other users can read ${file}. Run: chmod go-rwx ${shellWord(file)}`,
      };
    }
  }
  return ok(path);
}

function checkSandbox(): Promise<Finding> {
  return withSandbox(async (sandbox) => {
    const verifier = new Verifier(sandbox, { export: 'f', tolerance: 0 }, 0);
    const { failed } = await verifier.check('export const f = (n: number) => n + 1', [
      { args: [1], expect: 2 },
    ]);
    if (failed.length > 0) throw new Error('A trivial function failed in it.');
    return ok('workerd runs guest code');
  }).catch((error) => {
    throw new Error(
      `${messageOf(error)} Reinstall Molt's packages; workerd needs 64-bit Linux with glibc 2.35, or macOS 13.5.`,
    );
  });
}

async function checkTaskSandbox({ MOLT_SANDBOX_PATHS = '' }: Environment): Promise<Finding> {
  const problem = await jailProblem(jailView(MOLT_SANDBOX_PATHS, []));
  return problem ? { status: 'warning', message: problem } : ok('bubblewrap makes sandboxes');
}

/** Spends a few tokens, and only on the default provider. */
function checkProvider(options: DataOption): Promise<Finding> {
  return withServer(options, async (server) => {
    const { agent, notices } = await request<ServerStatus>(server, 'GET', '/api/status');
    if (!agent) throw new Error(notices.join(' '));
    let warned = notices.length > 0;
    let message = 'No model, so the baseline agent repairs. CODEMODE_PROVIDER chooses one.';
    if (agent.model) {
      const [provider] = agent.model.split('/');
      const test = await request<ConnectionTest>(server, 'POST', '/api/admin/connection-tests', { provider });
      if (!test.ok) throw new Error(test.message);
      ({ message } = test);
      warned ||= test.callsTools === false;
    }
    return { status: warned ? 'warning' : 'ok', message: [message, ...notices].join(' ') };
  });
}

export async function doctor({ json, ...options }: DataOption & { json?: boolean }): Promise<void> {
  const environment = readEnvironment();
  const checks: Record<string, () => Finding | Promise<Finding>> = {
    // The launcher has already refused or replaced one that is too old.
    node: () => ok(`${process.versions.node} on ${process.platform}`),
    settings: () => (readSettings(environment), ok('valid')),
    'data folder': () => checkData(options, environment),
    sandbox: checkSandbox,
    'task sandbox': () => checkTaskSandbox(environment),
    provider: () => checkProvider(options),
  };
  const view = viewFor(process.stdout);
  const findings: (Finding & { name: string })[] = [];
  for (const [name, check] of Object.entries(checks)) {
    let finding: Finding;
    try {
      finding = await check();
    } catch (error) {
      const fix =
        name === 'data folder' && 'code' in (error as object)
          ? '. Mend its permissions, or choose another with --data.'
          : '';
      finding = { status: 'failed', message: messageOf(error) + fix };
    }
    findings.push({ name, ...finding });
    const [style, mark] = MARKS[finding.status];
    if (!json) console.log(`${view.paint(style, `${mark} ${name.padEnd(12)}`)} ${inert(finding.message)}`);
  }
  const healthy = findings.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok: healthy, checks: findings });
  process.exitCode = healthy ? EXIT.ok : EXIT.failed;
}
