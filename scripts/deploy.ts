import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '#client/http.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { signInLink } from '../src/cli/commands/serve.ts';
import { DEPLOYMENT_FILE } from './deployment.ts';

// `npm run deploy`. The launcher has built the app.

/** A new address, and new secrets, take a moment to reach every one of Cloudflare's servers. */
const ANSWER_WAIT_MS = 60_000;

function checkTools(): void {
  if (!process.env.CLOUDFLARE_API_TOKEN || !process.env.CLOUDFLARE_ACCOUNT_ID)
    throw new Refusal('Set CLOUDFLARE_API_TOKEN and CLOUDFLARE_ACCOUNT_ID. docs/operating.md says how.');
  if (!process.argv.includes('--destroy') && spawnSync('docker', ['info']).status !== 0)
    throw new Refusal("The runners' images are built with Docker, and `docker info` fails. Start Docker.");
}

async function firstLink(connection: Connection): Promise<string> {
  for (const until = Date.now() + ANSWER_WAIT_MS; ; await sleep(2_000)) {
    try {
      return await signInLink(connection);
    } catch (error) {
      if (Date.now() < until) continue;
      throw new Refusal(`It does not answer there yet (${messageOf(error)}). Deploy again for a link.`);
    }
  }
}

try {
  checkTools();
  process.env.ALCHEMY_TELEMETRY_DISABLED = '1';
  const { worker, deployment } = await import('../alchemy.run.ts');
  const baseUrl = (deployment.settings.MOLT_PUBLIC_URL ?? (worker.url as string)).replace(/\/+$/, '');
  console.log(`\nMolt is deployed at ${baseUrl}. Keep ${DEPLOYMENT_FILE}: it holds the signing key.`);
  const link = await firstLink({ baseUrl, token: deployment.adminToken });
  console.log(`Open this link, which signs you in once:\n\n  ${link}\n`);
} catch (error) {
  console.error(`molt: ${messageOf(error)}`);
  process.exit(2);
}
