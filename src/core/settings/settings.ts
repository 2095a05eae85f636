import * as z from 'zod';
import { PROVIDERS } from '../agent/model.ts';
import { LIMITS } from '../limits.ts';
import { refuseProblems, validate } from '../validate.ts';
import {
  NAMED_SERVICES,
  namedProviders,
  PROVIDER_FIELDS,
  splitProviderSetting,
  type ProviderField,
  type ProviderSetting,
} from './named-providers.ts';

const text = z.string().optional();
const url = z
  .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
  .transform((address) => address.replace(/\/+$/, ''))
  .optional();
const whole = z.coerce
  .number({ error: 'must be a whole number' })
  .int()
  .min(1)
  .max(2 ** 31 - 1);
const count = (fallback: number): z.ZodType<number> => whole.default(fallback);

/** Every setting that the Worker reads, from the environment or `.env`. docs/operating.md explains them. */
const settingsSchema = z.object({
  CODEMODE_PROVIDER: text,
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
  CODEMODE_PROMPT_TIMEOUT_MS: whole.optional(),
  MOLT_MODEL_WAIT_MS: count(300_000),
  MOLT_TOKEN_BUDGET: whole.optional(),
  MOLT_MAX_OUTPUT_TOKENS: whole.optional(),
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
export type Settings = z.output<typeof settingsSchema> & Partial<Record<ProviderSetting, string>>;
export type SettingName = keyof Settings;
type SettingValues = Partial<Record<keyof typeof settingsSchema.shape, string>> &
  Record<ProviderSetting, string>;
/** Those with fixed names, which leaves out the named providers'. */
export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];

const PROVIDER_SCHEMAS: Record<ProviderField, z.ZodType> = {
  URL: url,
  KEY: text,
  SERVICE: z.enum(NAMED_SERVICES),
  MODEL: text,
};

function providerSchemaOf(name: string): z.ZodType {
  const { provider, field } = splitProviderSetting(name) ?? {};
  if (!field)
    return z.never({ error: `must be MOLT_PROVIDER_NAME_ and one of ${PROVIDER_FIELDS.join(', ')}` });
  return PROVIDERS.some((builtIn) => builtIn === provider)
    ? z.never({ error: `names the built-in provider ${provider}. Choose another name` })
    : PROVIDER_SCHEMAS[field];
}

const providerSettingsIn = (source: object): ProviderSetting[] =>
  Object.keys(source).filter((name) => name.startsWith('MOLT_PROVIDER_')) as ProviderSetting[];

/** The settings that `source` sets. A blank one counts as unset, as in a copied `.env.example`. */
export function pickSettings(source: object): SettingValues {
  const values = source as Record<string, string | undefined>;
  const names = [...SETTING_NAMES, ...providerSettingsIn(source)];
  return Object.fromEntries(names.map((name) => [name, values[name]?.trim()]).filter(([, value]) => value));
}

/** Lets CODEMODE_PROVIDER name a provider that has gone, so that an admin can still sign in and mend that. */
export function parseSettings(source: object): Settings {
  const picked = pickSettings(source);
  const named = Object.fromEntries(providerSettingsIn(picked).map((name) => [name, providerSchemaOf(name)]));
  return validate('A setting', settingsSchema.extend(named), picked) as Settings;
}

export function readSettings(source: object): Settings {
  const settings = parseSettings(source);
  const providers = providersIn(settings);
  if (!settings.CODEMODE_PROVIDER || providers.includes(settings.CODEMODE_PROVIDER)) return settings;
  throw refuseProblems('A setting', [
    { field: 'CODEMODE_PROVIDER', message: `must be one of ${providers.join(', ')}` },
  ]);
}

/** Every provider that a model's name may begin with, whether or not it is set up. */
export function providersIn(settings: Settings): string[] {
  return [...PROVIDERS, ...namedProviders(Object.keys(settings))];
}
