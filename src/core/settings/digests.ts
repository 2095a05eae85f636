import { pickSettings, type SettingName } from './settings.ts';
import { sha256 } from '../receipt/signing.ts';

/** No run depends on these. The signing key's SHA-256 is the private key itself. */
const UNTOLD: string[] = [
  'MOLT_SIGNING_KEY',
  'MOLT_PROXY_SECRET',
  'MOLT_ADMIN_TOKEN',
] satisfies SettingName[];

/** The SHA-256 of each setting that is set, by which a command compares its own with a server's. */
export function settingDigests(environment: object): Partial<Record<SettingName, string>> {
  const told = Object.entries(pickSettings(environment)).filter(([name]) => !UNTOLD.includes(name));
  return Object.fromEntries(told.map(([name, value]) => [name, sha256(value)]));
}
