import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { followRun, startHeal } from '#client/runs.ts';
import { messageOf } from '#core/errors.ts';
import type { HealReceipt, Receipt } from '#core/receipt.ts';
import type { RunOptions, RunRequest } from '#core/run-request.ts';
import { parseScenarioFile } from '#core/scenario-file.ts';
import { TerminalView } from '#core/terminal.ts';
import { pointTo, reviewSettings, withServer } from '../connect.ts';
import type { DataOption } from '../environment.ts';
import { readTextFile } from '../files.ts';
import { cancelOnInterrupt } from '../interrupt.ts';
import { exitCodeOf, hasColour, printJson, warn } from '../output.ts';

const RECEIPTS_FOLDER = join('proof', 'receipts');

/** A file, read and validated here so that problems come with their lines, or else a name. */
function scenarioFrom(given: string): RunRequest['scenario'] {
  const isFile = /[\\/]|\.(ya?ml|json)$/i.test(given) || statSync(given, { throwIfNoEntry: false })?.isFile();
  return isFile ? parseScenarioFile(readTextFile(given), given) : given;
}

/** The receipt is safe on the server, so failing to write a copy costs the run nothing. */
function saveCopy(receipt: Receipt): string[] {
  const stamp = receipt.createdAt.replace(/[:.]/g, '-');
  try {
    mkdirSync(RECEIPTS_FOLDER, { recursive: true });
    const taken = statSync(join(RECEIPTS_FOLDER, `${stamp}.json`), { throwIfNoEntry: false });
    const file = join(RECEIPTS_FOLDER, taken ? `${stamp}-${receipt.id}.json` : `${stamp}.json`);
    writeFileSync(file, `${JSON.stringify(receipt, null, 2)}\n`);
    return [file];
  } catch (error) {
    warn(`No copy of the receipt was written: ${messageOf(error)}`);
    return [];
  }
}

export async function run(
  given: string,
  { json, data, ...options }: RunOptions & DataOption & { json?: boolean },
): Promise<void> {
  const scenario = scenarioFrom(given);
  const progress = json ? process.stderr : process.stdout;
  const view = new TerminalView(hasColour(progress));

  await withServer({ data }, async (server) => {
    await reviewSettings(server, options.agent !== 'baseline' && !options.model);
    const id = await startHeal(server, { scenario, ...options });
    cancelOnInterrupt(server, `/api/runs/${id}/cancel`);
    const receipt = (await followRun(server, id, (event) =>
      progress.write(view.render(event)),
    )) as HealReceipt;

    const { faulted } = receipt.sources;
    const last = receipt.checks.findLast(({ phase }) => phase === 'heal')?.source;
    const diff = faulted !== null && last !== undefined ? view.diff(faulted, last) : [];
    const lines = [
      ...(diff.length > 0 ? ['', "The agent's change:", ...diff] : []),
      '',
      'Receipt:',
      ...[...saveCopy(receipt), ...pointTo(server, `/receipts/${id}`, id)].map((line) => `  ${line}`),
    ];
    progress.write(`${lines.join('\n')}\n`);
    if (json) printJson(receipt);
    process.exitCode = exitCodeOf(receipt);
  });
}
