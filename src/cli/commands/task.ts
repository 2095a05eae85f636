import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { request } from '#client/http.ts';
import { followRun } from '#client/runs.ts';
import type { Receipt } from '#core/receipt.ts';
import { TerminalView } from '#core/terminal.ts';
import { parseJsonc } from '#repo/config-file.ts';
import { taskConfigSchema } from '#repo/config.ts';
import { pointTo, reviewSettings, withServer } from '../connect.ts';
import type { DataOption } from '../environment.ts';
import { readTextFile } from '../files.ts';
import { cancelOnInterrupt } from '../interrupt.ts';
import { exitCodeOf, hasColour, printJson, warn } from '../output.ts';

/** A relative path starts at the config's folder. A bare `owner/name` is on GitHub unless that folder has it. */
function located(repo: string, file: string): string {
  const path = resolve(dirname(file), repo);
  return /^\.\.?(\/|$)/.test(repo) || existsSync(path) ? path : repo;
}

export async function task(file: string, { json, data }: DataOption & { json?: boolean }): Promise<void> {
  const config = parseJsonc(readTextFile(file), file, taskConfigSchema);
  const repos = config.repos.map((repo) => located(repo, file));
  const progress = json ? process.stderr : process.stdout;
  const view = new TerminalView(hasColour(progress));

  await withServer({ data }, async (server) => {
    async function follow(id: string): Promise<Receipt> {
      cancelOnInterrupt(server, `/api/runs/${id}/cancel`);
      const receipt = await followRun(server, id, (event) => progress.write(view.render(event)));
      progress.write(
        ['', 'Receipt:', ...pointTo(server, `/receipts/${id}`, id).map((line) => `  ${line}`), ''].join('\n'),
      );
      const next = receipt.kind === 'repo' ? receipt.next : null;
      if (next?.relation === 'rerun') {
        progress.write('\nRunning it once more.\n\n');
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
