import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { DataFolder } from '#local/data/folder.ts';
import { readTextFile } from './files.ts';
import { withMoltenHubConfig } from './moltenhub-config.ts';

export type Environment = Record<string, string | undefined>;

export interface DataOption {
  data?: string;
}

/** The process's variables over those of `.env`. The file's never reach a child process. */
export function readEnvironment(): Environment {
  const set = Object.entries(process.env).filter(([, value]) => value);
  return withMoltenHubConfig({
    ...(existsSync('.env') && parseEnv(readTextFile('.env'))),
    ...Object.fromEntries(set),
  });
}

export function dataPathOf({ data }: DataOption, environment: Environment): string {
  return data ?? (environment.MOLT_DATA || '.molt');
}

export function dataFolderOf(options: DataOption, environment: Environment): DataFolder {
  return new DataFolder(dataPathOf(options, environment));
}
