import { inert } from '#core/text/describe.ts';
import { pickSettings } from '#core/settings/settings.ts';
import { backUp, restore as restoreInto } from '#local/data/backup.ts';
import { dataFolderOf, readEnvironment, type DataOption } from '../environment.ts';
import { fileStamp } from '../files.ts';

export async function backup(given: string | undefined, options: DataOption): Promise<void> {
  const file = given ?? `molt-${fileStamp(new Date().toISOString())}.tar.gz`;
  const environment = readEnvironment();
  await backUp(dataFolderOf(options, environment), file, pickSettings(environment).MOLT_SIGNING_KEY);
  console.log(`Wrote ${inert(file)}. It holds the signing key and hidden fixtures, so keep it private.`);
}

export async function restore(file: string, options: DataOption): Promise<void> {
  const data = dataFolderOf(options, readEnvironment());
  await restoreInto(data, file);
  console.log(`Restored ${inert(file)} into ${inert(data.path)}.`);
}
