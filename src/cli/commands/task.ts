import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { request } from '#client/http.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import { parseJsonc } from '#tasks/config-file.ts';
import { taskConfigSchema } from '#tasks/config.ts';
import { reviewSettings, withServer } from '../connect.ts';
import type { DataOption } from '../environment.ts';
import { readTextFile } from '../files.ts';
import { exitCodeOf, printJson, warn } from '../output.ts';
import { RunPrinter } from '../progress.ts';

/** A relative path starts at the config's folder. A bare `owner/name` is on GitHub unless that folder has it. */
function located(repo: string, file: string): string {
  const path = resolve(dirname(file), repo);
  return /^\.\.?(\/|$)/.test(repo) || existsSync(path) ? path : repo;
}

export async function task(file: string, { json, data }: DataOption & { json?: boolean }): Promise<void> {
  const config = parseJsonc(readTextFile(file), file, taskConfigSchema);
  const repos = config.repos.map((repo) => located(repo, file));

  await withServer({ data }, async (server) => {
    const printer = new RunPrinter(server, json);

    async function follow(id: string): Promise<Receipt> {
      const receipt = await printer.follow(id);
      printer.receipt(id);
      const next = receipt.kind === 'repo' ? receipt.next : null;
      if (next?.relation === 'rerun') {
        printer.paragraph('Running it once more.', '');
        return follow(next.id);
      }
      if (next && server.place === 'temporary')
        warn('The follow-up goes on when Molt next runs on this data folder.');
      return receipt;
    }

    await reviewSettings(server, !config.model);
    const { id } = await request<{ id: string }>(server, 'POST', '/api/tasks', { ...config, repos });
    const receipt = await follow(id);
    if (json) printJson(receipt);
    process.exitCode = exitCodeOf(receipt);
  });
}
