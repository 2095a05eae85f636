import { PROVIDER_NAME, SERVICES, type Provider } from '../agent/model.ts';

// The provider `my-lab` is whatever MOLT_PROVIDER_MY_LAB_URL and its three companions say.

export const PROVIDER_FIELDS = ['URL', 'KEY', 'SERVICE', 'MODEL'] as const;
export type ProviderField = (typeof PROVIDER_FIELDS)[number];
export type ProviderSetting = `MOLT_PROVIDER_${string}_${ProviderField}`;

/** Workers AI also needs an account, so it is only ever the built-in provider. */
export const NAMED_SERVICES = SERVICES.filter((service) => service !== 'cloudflare-workers-ai');

const NAME_IN_CAPITALS = PROVIDER_NAME.toUpperCase().replace('(?:-', '(?:_');
export const PROVIDER_SETTING = new RegExp(
  `^MOLT_PROVIDER_(${NAME_IN_CAPITALS})_(${PROVIDER_FIELDS.join('|')})$`,
);

export function providerSetting(provider: Provider, field: ProviderField): ProviderSetting {
  return `MOLT_PROVIDER_${provider.toUpperCase().replaceAll('-', '_')}_${field}`;
}

/** Null for any other setting. */
export function splitProviderSetting(name: string): { provider: Provider; field: ProviderField } | null {
  const [, provider, field] = PROVIDER_SETTING.exec(name) ?? [];
  return provider
    ? { provider: provider.toLowerCase().replaceAll('_', '-'), field: field as ProviderField }
    : null;
}

/** The providers that these settings name, in alphabetical order. */
export function namedProviders(settingNames: string[]): Provider[] {
  return [...new Set(settingNames.flatMap((name) => splitProviderSetting(name)?.provider ?? []))].sort();
}
