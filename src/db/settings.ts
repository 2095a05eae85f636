import { eq } from 'drizzle-orm';
import { decrypt, encrypt } from '#core/settings/encryption.ts';
import { Refusal } from '#core/errors.ts';
import { capsSchema, demoSchema, type Demo, type Preferences, type Price } from '#core/api/preferences.ts';
import { providerSetting, splitProviderSetting } from '#core/settings/named-providers.ts';
import {
  parseSettings,
  pickSettings,
  readSettings,
  type SettingName,
  type Settings,
} from '#core/settings/settings.ts';
import { databaseOf, type Database } from './client.ts';
import { preferences, prices, storedSettings } from './schema/admin.ts';

type Values = Partial<Record<SettingName, string>>;

/** Null or a blank removes a stored setting. */
export type SettingChanges = Partial<Record<SettingName, string | null>>;

/** The environment's settings with what admins have entered over them. */
export interface Configuration {
  caps: Preferences['caps'];
  settings: Settings;
  /** The stored settings that are in effect. */
  stored: Values;
  /** Those that are not: MOLT_SIGNING_KEY has changed, or a key's address has. */
  stale: SettingName[];
  prices: Map<string, Price>;
}

/** A stored setting. A key also records the addresses that it was entered for. */
interface Entry {
  value: string;
  addresses: string;
}

/** Where each key is sent. */
const ADDRESSES: Partial<Record<SettingName, SettingName[]>> = {
  CLOUDFLARE_API_KEY: ['CLOUDFLARE_BASE_URL'],
  ANTHROPIC_API_KEY: ['ANTHROPIC_BASE_URL'],
  OPENAI_API_KEY: ['OPENAI_BASE_URL'],
  GITHUB_TOKEN: ['GITHUB_API_URL', 'GITHUB_SERVER_URL'],
  GH_TOKEN: ['GITHUB_API_URL', 'GITHUB_SERVER_URL'],
  MOLTEN_HUB_TOKEN: ['MOLTEN_HUB_URL'],
};

/** How long another isolate may go on with what it read before a change. A local server has only one. */
const FRESH_MS = 2_000;

interface Memory {
  cached: { configuration: Configuration; until: number } | null;
  changes: number;
}

// The pages' bundle has its own copy of this module, and a change made there must reach the Worker's.
const memory = ((globalThis as { moltConfiguration?: Memory }).moltConfiguration ??= {
  cached: null,
  changes: 0,
});

function addressesOf(name: SettingName, values: Values): string {
  const named = splitProviderSetting(name);
  // Without an address, a named provider's key goes to its service's own.
  const addresses =
    named?.field === 'KEY'
      ? [providerSetting(named.provider, 'URL'), providerSetting(named.provider, 'SERVICE')]
      : (ADDRESSES[name] ?? []);
  return addresses.map((address) => values[address]?.replace(/\/+$/, '')).join(' ');
}

function entriesOf<Value>(values: Partial<Record<SettingName, Value>>): [SettingName, Value][] {
  return Object.entries(values).filter(([, value]) => value !== undefined) as [SettingName, Value][];
}

async function readConfiguration(env: Env): Promise<Configuration> {
  const db = databaseOf(env);
  const [rows, [caps], priceRows] = await db.batch([
    db.select().from(storedSettings),
    db.select().from(preferences).where(eq(preferences.name, 'caps')),
    db.select().from(prices),
  ]);
  const environment = pickSettings(env);
  const entries = rows.flatMap(({ name, encrypted }) => {
    const json = decrypt(environment.MOLT_SIGNING_KEY ?? '', name, encrypted);
    return json ? [{ name, ...(JSON.parse(json) as Entry) }] : [];
  });
  const valuesOf = (list: typeof entries): Values =>
    Object.fromEntries(list.map(({ name, value }) => [name, value]));

  // A key, from either source, goes only to the address that it was given for.
  const all = { ...environment, ...valuesOf(entries) };
  const stored = valuesOf(entries.filter(({ name, addresses }) => addresses === addressesOf(name, all)));
  const inherited = entriesOf(environment).filter(
    ([name]) => addressesOf(name, environment) === addressesOf(name, all),
  );
  return {
    settings: parseSettings({ ...Object.fromEntries(inherited), ...stored }),
    stored,
    stale: rows.map(({ name }) => name).filter((name) => !(name in stored)),
    caps: capsSchema.parse(caps?.value ?? {}),
    prices: new Map(priceRows.map(({ model, price }) => [model, price])),
  };
}

export async function configurationOf(env: Env): Promise<Configuration> {
  const { cached, changes } = memory;
  if (cached && Date.now() < cached.until) return cached.configuration;
  const configuration = await readConfiguration(env);
  if (changes === memory.changes) memory.cached = { configuration, until: Date.now() + FRESH_MS };
  return configuration;
}

export function forgetConfiguration(): void {
  memory.cached = null;
  memory.changes++;
}

/** Stores settings encrypted, over the environment's. A new address drops its stored key, unless that is given too. */
export async function storeSettings(env: Env, changes: SettingChanges): Promise<void> {
  const environment = pickSettings(env);
  const secret = environment.MOLT_SIGNING_KEY;
  if (!secret) throw new Refusal('Stored settings are encrypted with MOLT_SIGNING_KEY. Set it first.', 409);
  const { stored } = await readConfiguration(env);
  const before = { ...environment, ...stored };
  const after = { ...environment, ...pickSettings({ ...stored, ...changes }) };
  readSettings(after);

  const db = databaseOf(env);
  const orphans = entriesOf(stored).filter(
    ([name]) => addressesOf(name, before) !== addressesOf(name, after),
  );
  const [first, ...rest] = [
    ...[...orphans, ...entriesOf(changes)].map(([name]) =>
      db.delete(storedSettings).where(eq(storedSettings.name, name)),
    ),
    ...entriesOf(pickSettings(changes)).map(([name, value]) => {
      const entry: Entry = { value, addresses: addressesOf(name, after) };
      return db
        .insert(storedSettings)
        .values({ name, encrypted: encrypt(secret, name, JSON.stringify(entry)) });
    }),
  ];
  if (first) await db.batch([first, ...rest]);
  forgetConfiguration();
}

export async function readDemo(db: Database): Promise<Demo> {
  const row = await db.select().from(preferences).where(eq(preferences.name, 'demo')).get();
  return demoSchema.parse(row?.value ?? {});
}

export async function storePreference<Name extends keyof Preferences>(
  env: Env,
  name: Name,
  value: Preferences[Name],
): Promise<void> {
  await databaseOf(env)
    .insert(preferences)
    .values({ name, value })
    .onConflictDoUpdate({ target: preferences.name, set: { value } });
  forgetConfiguration();
}

/** Null goes back to the catalogue's price. */
export async function storePrice(env: Env, model: string, price: Price | null): Promise<void> {
  const db = databaseOf(env);
  await (price
    ? db.insert(prices).values({ model, price }).onConflictDoUpdate({ target: prices.model, set: { price } })
    : db.delete(prices).where(eq(prices.model, model)));
  forgetConfiguration();
}
