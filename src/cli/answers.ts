import { join } from 'node:path';
import type { Server } from './connect.ts';
import { dataFolderOf, type DataOption } from './environment.ts';

/** Where `molt run` keeps a copy of each receipt. */
export const RECEIPTS_FOLDER = join('proof', 'receipts');

/** Scenario files hold hidden fixtures and receipts the reference, and an agent's own folder is often theirs too. */
export function hideFromAgents({ place, environment }: Server, options: DataOption, paths: string[]): void {
  if (place !== 'remote') dataFolderOf(options, environment).addAnswerPaths([RECEIPTS_FOLDER, ...paths]);
}
