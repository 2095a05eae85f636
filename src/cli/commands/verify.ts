import { Refusal } from '#core/errors.ts';
import type { Verification } from '#subjects/function/proof/finding.ts';
import { verifyReceipt } from '#subjects/function/proof/index.ts';
import { readEnvironment, type DataOption } from '../environment.ts';
import { readTextFile } from '../files.ts';
import { EXIT, printJson, viewFor } from '../output.ts';
import { withSandbox } from '../sandbox.ts';
import { readScenarioFile } from '../scenario-files.ts';
import { fetchReceipt, MOST_RECEIPT_BYTES, trustedKeys, usedDataFolder } from '../trust.ts';

const MARKS = { confirmed: ['green', '✓'], failed: ['red', '✗'], unconfirmed: ['yellow', '?'] } as const;

function show({ ok, receipt, findings }: Verification): string {
  const view = viewFor(process.stdout);
  const lines = findings.map(({ status, subject, message }) => {
    const [style, mark] = MARKS[status];
    return `${view.paint(style, `${mark} ${subject.padEnd(9)}`)}  ${view.paint('dim', message)}`;
  });
  const says = receipt && `${receipt.verdict}${receipt.reason ? ` (${receipt.reason})` : ''}`;
  const conclusion = ok
    ? view.paint('green', `VERIFIED  ${receipt?.kind} run ${receipt?.id} ended ${says}.`)
    : view.paint('red', 'NOT VERIFIED');
  return [...lines, '', conclusion].join('\n');
}

/** The sources run on this machine: asking the signer's server would prove nothing. */
export async function verify(
  given: string,
  options: DataOption & { key?: string; scenario?: string; json?: boolean },
): Promise<void> {
  const environment = readEnvironment();
  const data = usedDataFolder(options, environment);
  const isUrl = /^https?:\/\//i.test(given);
  const url = isUrl ? URL.parse(given) : null;
  if (isUrl && !url) throw new Refusal(`${given} is not a valid URL.`);
  const scenario = options.scenario === undefined ? undefined : readScenarioFile(options.scenario);
  const text = url ? await fetchReceipt(url, environment, data) : readTextFile(given, MOST_RECEIPT_BYTES);
  const trusted = await trustedKeys({ key: options.key, url }, environment, data);

  const verification = await withSandbox((sandbox) => verifyReceipt(sandbox, text, trusted, scenario));
  if (options.json) printJson(verification);
  else console.log(show(verification));
  process.exitCode = verification.ok ? EXIT.ok : EXIT.failed;
}
