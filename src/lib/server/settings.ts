import { env } from 'cloudflare:workers';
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
export type EditableName = keyof typeof EDITABLE;
export const EDITABLE_NAMES = Object.keys(EDITABLE) as EditableName[];

export interface SettingState {
  /** Where the value in effect comes from. */
  source: 'stored' | 'environment' | null;
  inEnvironment: boolean;
  /** Stored, but to be entered again before it is used. */
  stale: boolean;
  shown: string | null;
}

export async function settingStates(): Promise<Record<EditableName, SettingState>> {
  const { settings, stored, stale } = await configurationOf(env);
  const environment = pickSettings(env);
  const stateOf = (name: EditableName): SettingState => {
    const value = settings[name]?.toString();
    const inEnvironment = name in environment;
    const visible = value !== undefined && EDITABLE[name] !== 'nothing';
    return {
      source: name in stored ? 'stored' : inEnvironment && value ? 'environment' : null,
      inEnvironment,
      stale: stale.includes(name),
      shown: !visible ? null : EDITABLE[name] === 'host' ? new URL(value).host : value,
    };
  };
  return Object.fromEntries(EDITABLE_NAMES.map((name) => [name, stateOf(name)])) as Record<
    EditableName,
    SettingState
  >;
}
