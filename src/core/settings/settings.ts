import * as z from 'zod';
import { PROVIDERS } from '../agent/model.ts';
import { LIMITS } from '../limits.ts';
import { validate } from '../validate.ts';

const text = z.string().optional();
const url = z
  .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
  .transform((address) => address.replace(/\/+$/, ''))
  .optional();
const count = (fallback: number): z.ZodType<number> =>
  z.coerce
    .number({ error: 'must be a whole number' })
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .default(fallback);

/** Every setting that the Worker reads, from the environment or `.env`. docs/operating.md explains them. */
const settingsSchema = z.object({
  CODEMODE_PROVIDER: z.enum(PROVIDERS).optional(),
  CODEMODE_MODEL: text,
  CLOUDFLARE_ACCOUNT_ID: text,
  CLOUDFLARE_API_KEY: text,
  CLOUDFLARE_BASE_URL: url,
  ANTHROPIC_API_KEY: text,
  ANTHROPIC_BASE_URL: url,
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: text,
  CODEMODE_AI_BASE_URL: url,
  CODEMODE_WRITE_SCOPE: text,
  CODEMODE_DISABLE_VERIFY: z.stringbool().default(false),
  CODEMODE_MAX_TOOL_CALLS: count(24),
  CODEMODE_PROMPT_TIMEOUT_MS: count(120_000),
  MOLT_MODEL_WAIT_MS: count(300_000),
  MOLT_TOKEN_BUDGET: count(500_000),
  MOLT_MAX_OUTPUT_TOKENS: count(8_192),
  MOLT_TEMPERATURE: z.coerce.number({ error: 'must be a number' }).min(0).max(2).optional(),
  MOLT_CONCURRENCY: count(8),
  MOLT_QUEUE_LENGTH: count(LIMITS.queue),
  GITHUB_TOKEN: text,
  GH_TOKEN: text,
  GITHUB_API_URL: url,
  GITHUB_SERVER_URL: url,
  HARNESS_AGENT_HARNESS: text,
  HARNESS_AGENT_COMMAND: text,
  MOLTEN_HUB_TOKEN: text,
  MOLTEN_HUB_REGION: z.enum(['na', 'eu']).default('na'),
  MOLTEN_HUB_URL: url,
  MOLTEN_HUB_SESSION_KEY: z.string().default('main'),
  MOLT_FOLLOW_UP_REPO: text,
  AUGMENT_SESSION_AUTH: text,
  MOLT_SANDBOX_HOSTS: text,
  MOLT_TASK_TIMEOUT_MS: count(3_600_000),
  MOLT_CHECKS_WAIT_MS: count(1_800_000),
  MOLT_CHECKS_POLL_MS: count(10_000),
  MOLT_CONTAINER_URL: url,
  MOLT_CORS_ORIGIN: text,
  MOLT_PUBLIC_URL: url,
  MOLT_ADMIN_TOKEN: text,
  MOLT_PROXY_SECRET: text,
  MOLT_SIGNING_KEY: text,
});
export type Settings = z.output<typeof settingsSchema>;
export type SettingName = keyof Settings;
export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];

/** The settings that `source` sets. A blank one counts as unset, as in a copied `.env.example`. */
export function pickSettings(source: object): Partial<Record<SettingName, string>> {
  const values = source as Record<string, string | undefined>;
  return Object.fromEntries(
    SETTING_NAMES.map((name) => [name, values[name]?.trim()]).filter(([, value]) => value),
  );
}

export function readSettings(source: object): Settings {
  return validate('A setting', settingsSchema, pickSettings(source));
}
