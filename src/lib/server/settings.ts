import { env } from 'cloudflare:workers';
import * as z from 'zod';
import {
  namedProviders,
  PROVIDER_FIELDS,
  PROVIDER_SETTING,
  providerSetting,
  type ProviderField,
  type ProviderSetting,
} from '#core/settings/named-providers.ts';
import { pickSettings, type SettingName } from '#core/settings/settings.ts';
import { configurationOf } from '#db/settings.ts';

/** The settings that admins may enter, and how much of each is shown again. An address can hold a secret too. */
const EDITABLE = {
  CODEMODE_PROVIDER: 'value',
  CODEMODE_MODEL: 'value',
  MOLT_CONCURRENCY: 'value',
  MOLT_TOKEN_BUDGET: 'value',
  CLOUDFLARE_ACCOUNT_ID: 'nothing',
  CLOUDFLARE_API_KEY: 'nothing',
  CLOUDFLARE_BASE_URL: 'host',
  ANTHROPIC_API_KEY: 'nothing',
  ANTHROPIC_BASE_URL: 'host',
  OPENAI_API_KEY: 'nothing',
  OPENAI_BASE_URL: 'host',
} as const satisfies Partial<Record<SettingName, string>>;
const OF_NAMED_PROVIDERS = { URL: 'host', KEY: 'nothing', SERVICE: 'value', MODEL: 'value' } satisfies Record<
  ProviderField,
  string
>;

export type EditableName = keyof typeof EDITABLE | ProviderSetting;
export const editableNameSchema = z
  .string()
  .max(100)
  .regex(new RegExp(`^(${Object.keys(EDITABLE).join('|')})$|${PROVIDER_SETTING.source}`));

export const settingStateSchema = z.object({
  source: z.enum(['stored', 'environment']).nullable().describe('Where the value in effect comes from'),
  inEnvironment: z.boolean(),
  stale: z.boolean().describe('Stored, but to be entered again before it is used'),
  shown: z.string().nullable(),
});
export type SettingState = z.infer<typeof settingStateSchema>;

export async function settingStates(): Promise<Record<EditableName, SettingState>> {
  const { settings, stored, stale } = await configurationOf(env);
  const environment = pickSettings(env);
  const stateOf = (name: EditableName, shows: string): SettingState => {
    const value = settings[name]?.toString();
    const inEnvironment = name in environment;
    const visible = value !== undefined && shows !== 'nothing';
    return {
      source: name in stored ? 'stored' : inEnvironment && value ? 'environment' : null,
      inEnvironment,
      stale: stale.includes(name),
      shown: !visible ? null : shows === 'host' ? new URL(value).host : value,
    };
  };
  const named = namedProviders([...Object.keys({ ...environment, ...stored }), ...stale]).flatMap(
    (provider) =>
      PROVIDER_FIELDS.map((field) => [providerSetting(provider, field), OF_NAMED_PROVIDERS[field]]),
  );
  const editable = [...Object.entries(EDITABLE), ...named] as [EditableName, string][];
  return Object.fromEntries(editable.map(([name, shows]) => [name, stateOf(name, shows)])) as Record<
    EditableName,
    SettingState
  >;
}
