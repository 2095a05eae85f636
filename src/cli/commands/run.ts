import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHeal } from '#client/runs.ts';
import { AGENTS } from '#core/agent/registry.ts';
import { messageOf } from '#core/errors.ts';
import type { HealReceipt, Receipt } from '#core/receipt/receipt.ts';
import type { RunOptions, RunRequest } from '#core/api/runs.ts';
import { hideFromAgents, RECEIPTS_FOLDER } from '../answers.ts';
import { reviewSettings, withServer } from '../connect.ts';
import type { DataOption } from '../environment.ts';
import { fileStamp, jsonText, readTextFile } from '../files.ts';
import { exitCodeOf, printJson, warn } from '../output.ts';
import { RunPrinter } from '../progress.ts';
import { readScenarioFile } from '../scenario-files.ts';

/** A file, read and validated here so that problems come with their lines, or else a name. */
function scenarioFrom(given: string): RunRequest['scenario'] {
  const isFile = /[\\/]|\.(ya?ml|json)$/i.test(given) || statSync(given, { throwIfNoEntry: false })?.isFile();
  return isFile ? readScenarioFile(given) : given;
}

/** The receipt is safe on the server, so failing to write a copy costs the run nothing. */
function saveCopy(receipt: Receipt): string[] {
  const stamp = fileStamp(receipt.createdAt);
  try {
    mkdirSync(RECEIPTS_FOLDER, { recursive: true });
    const taken = statSync(join(RECEIPTS_FOLDER, `${stamp}.json`), { throwIfNoEntry: false });
    const file = join(RECEIPTS_FOLDER, taken ? `${stamp}-${receipt.id}.json` : `${stamp}.json`);
    writeFileSync(file, jsonText(receipt));
    return [file];
  } catch (error) {
    warn(`No copy of the receipt was written: ${messageOf(error)}`);
    return [];
  }
}

export async function run(
  given: string,
  {
    json,
    data,
    contender: saved,
    ...options
  }: RunOptions & DataOption & { json?: boolean; contender?: string },
): Promise<void> {
  const scenario = scenarioFrom(given);
  options.systemPrompt &&= readTextFile(options.systemPrompt);

  await withServer({ data }, async (server) => {
    await reviewSettings(
      server,
      !saved && !options.model && AGENTS[options.agent ?? 'pi'].model === 'required' && !options.agentCommand,
    );
    hideFromAgents(server, { data }, typeof scenario === 'string' ? [] : [given]);
    const id = await startHeal(server, { scenario, saved, ...options });
    const printer = new RunPrinter(server, json);
    const receipt = (await printer.follow(id)) as HealReceipt;

    const { faulted } = receipt.sources;
    const last = receipt.checks.findLast(({ phase }) => phase === 'heal')?.source;
    const diff = faulted !== null && last !== undefined ? printer.view.diff(faulted, last) : [];
    if (diff.length > 0) printer.paragraph("The agent's change:", ...diff);
    printer.receipt(id, saveCopy(receipt));
    if (json) printJson(receipt);
    process.exitCode = exitCodeOf(receipt);
  });
}
