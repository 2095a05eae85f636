import { dirname, join } from 'node:path';
import { request, type Connection } from '#client/http.ts';
import pMap from 'p-map';
import type { ContenderChoice } from '#core/api/contenders.ts';
import { Refusal } from '#core/errors.ts';
import { checkEncoding, readYaml } from '#core/scenario/yaml-source.ts';
import { validate } from '#core/validate.ts';
import { comparableSchema, type Comparable } from '#suite/compare.ts';
import { contendersSchema } from '#suite/request.ts';
import type { SuiteReport } from '#suite/types.ts';
import { isFolder, jsonText, makeFolder, readTextFile, writeTextFile } from '../files.ts';

export interface Outputs {
  out?: string;
  csv?: string;
  junit?: string;
}

const RECEIPTS_AT_ONCE = 8;

export function readEarlierReport(path: string): Comparable {
  const text = readTextFile(path, Infinity);
  try {
    return comparableSchema.parse(JSON.parse(text));
  } catch {
    throw new Refusal(
      `${path} is not a suite's report. Give --against the output of --json, or the report.json of --out.`,
    );
  }
}

export function readContenders(path: string): ContenderChoice[] {
  const text = readTextFile(path);
  checkEncoding(text, path);
  const { data, lineOf } = readYaml(text, path);
  return validate(path, contendersSchema, data, lineOf);
}

/** Finds out before any money is spent whether the results have somewhere to go. */
export function prepareOutputs({ out, csv, junit }: Outputs): void {
  if (out) makeFolder(join(out, 'receipts'));
  for (const file of [csv, junit]) {
    if (file === undefined) continue;
    if (file === '' || isFolder(file))
      throw new Refusal(`--csv and --junit name a file to write, and "${file}" cannot be one.`);
    makeFolder(dirname(file));
  }
}

async function writeReceipts(connection: Connection, { trials }: SuiteReport, folder: string): Promise<void> {
  const ids = trials.flatMap((trial) => [trial, ...trial.retried]).flatMap(({ runId }) => runId ?? []);
  await pMap(
    ids.filter((id) => /^\w+$/.test(id)),
    async (id) =>
      writeTextFile(
        join(folder, `${id}.json`),
        jsonText(await request(connection, 'GET', `/receipts/${id}.json`)),
      ),
    { concurrency: RECEIPTS_AT_ONCE },
  );
}

/** Resolves to the paths written. */
export async function writeOutputs(
  connection: Connection,
  report: SuiteReport,
  outputs: Outputs,
): Promise<string[]> {
  const { out, csv, junit } = outputs;
  if (!out && !csv && !junit) return [];
  const { reportCsv, reportJunit } = await import('#suite/formats.ts');
  const files: [path: string | undefined, write: (report: SuiteReport) => string][] = [
    [out && join(out, 'report.json'), jsonText],
    [out && join(out, 'report.csv'), reportCsv],
    [out && join(out, 'junit.xml'), reportJunit],
    [csv, reportCsv],
    [junit, reportJunit],
  ];
  for (const [path, write] of files) if (path) writeTextFile(path, write(report));
  const receipts = out && join(out, 'receipts');
  if (receipts) await writeReceipts(connection, report, receipts);
  return [...files.map(([path]) => path), receipts].flatMap((path) => path || []);
}
