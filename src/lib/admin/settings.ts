import { call } from '#lib/page/api.ts';
import type { EditableName, SettingState } from '#lib/server/settings.ts';

export type SettingStates = Record<EditableName, SettingState>;

/** Stores only the fields that were changed, so that the others go on following the environment. */
export async function saveChanged(states: SettingStates, fields: Record<string, string>): Promise<void> {
  const changed = Object.entries(fields).filter(
    ([name, value]) => value !== (states[name as EditableName]?.shown ?? ''),
  );
  if (changed.length > 0) await call('PATCH', '/api/admin/settings', Object.fromEntries(changed));
}
