import { execFile } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync } from 'node:fs';
import { parseEnv, promisify } from 'node:util';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import { pickSettings, readSettings } from '#core/settings/settings.ts';
import { askRegistries } from '#local/runners/registries.ts';
import { readTextFile } from '../src/cli/files.ts';

/** A deployment's settings come from here alone, so no key in the shell or in `.env` is ever uploaded. */
export const DEPLOYMENT_FILE = '.env.cloudflare';

const GENERATED = ['MOLT_ADMIN_TOKEN', 'MOLT_PROXY_SECRET', 'MOLT_SIGNING_KEY', 'ALCHEMY_PASSWORD'] as const;
const SHORTEST_SECRET = 16;

export interface Deployment {
  name: string;
  /** Encrypts the secrets in Alchemy's state. */
  password: string;
  adminToken: string;
  settings: Record<string, string>;
}

/** Checks the file, and adds to it the secrets that it lacks. */
export async function readDeployment(): Promise<Deployment> {
  const values = existsSync(DEPLOYMENT_FILE) ? parseEnv(readTextFile(DEPLOYMENT_FILE)) : {};
  readSettings(values);
  const name = values.MOLT_DEPLOY_NAME || 'molt';
  if (!/^[a-z]([a-z\d-]{0,38}[a-z\d])?$/.test(name))
    throw new Refusal('MOLT_DEPLOY_NAME must be up to 40 small letters, digits and inner hyphens.');
  const weak = GENERATED.find((key) => values[key] && values[key].length < SHORTEST_SECRET);
  if (weak)
    throw new Refusal(`${weak} needs ${SHORTEST_SECRET} characters or more. Leave it out to have one made.`);
  if (!values.MOLT_SIGNING_KEY && (existsSync(`.alchemy/${name}`) || process.argv.includes('--adopt')))
    throw new Refusal(
      `${DEPLOYMENT_FILE} lacks the MOLT_SIGNING_KEY that ${name} was deployed with, without which its receipts do not verify and its stored keys cannot be read. Put the file back.`,
    );

  const added = GENERATED.filter((key) => !values[key]).map(
    (key) => `${key}=${(values[key] = randomId() + randomId())}\n`,
  );
  if (added.length > 0) appendFileSync(DEPLOYMENT_FILE, `\n${added.join('')}`, { mode: 0o600, flush: true });
  chmodSync(DEPLOYMENT_FILE, 0o600);

  // Workers AI is reached through its binding, so the Worker holds no Cloudflare credential.
  const settings = Object.entries(pickSettings(values)).filter(([key]) => !key.startsWith('CLOUDFLARE_'));
  return {
    name,
    password: values.ALCHEMY_PASSWORD as string,
    adminToken: values.MOLT_ADMIN_TOKEN as string,
    settings: Object.fromEntries(settings),
  };
}

/** The registries that the task image's own package managers use, after any hosts that the deployment adds. */
export async function sandboxHostsFor(image: string, added = ''): Promise<string> {
  const flags = ['run', '--rm', '--network', 'none', '--platform', 'linux/amd64'];
  const { hosts } = await askRegistries((program, args) =>
    promisify(execFile)('docker', [...flags, '--entrypoint', program, image, ...args]),
  );
  if (hosts.length === 0)
    throw new Refusal(
      `The task image did not say which registries it uses. Check that \`docker run ${image}\` can start it.`,
    );
  return [added, ...hosts].filter(Boolean).join();
}
