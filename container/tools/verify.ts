import { clip, plural, showFailure } from '#core/text/describe.ts';
import type { Report } from '#core/value/outcome.ts';
import { object, STRING, type Tool, type FunctionContext } from './tool.ts';

/** A batch's failures are cut short, so that its result does not fill the model's context. */
const BATCH_PART_CHARS = 200;

export function describeReport(name: string, { total, failed, failures }: Report, length = 2_000): string {
  if (failed.length === 0) return `Passed ${total} of ${plural(total, 'visible fixture')}.`;
  const cases = failures.map((failure) => {
    const logs = failure.logs ? `\n  It logged: ${clip(failure.logs, length)}` : '';
    return `- ${showFailure(name, failure, length)}${logs}`;
  });
  // A module that does not load fails every fixture in the same words.
  return [`Failed ${failed.length} of ${plural(total, 'visible fixture')}:`, ...new Set(cases)].join('\n');
}

export function verifyTool({ work, referee, files }: FunctionContext): Tool<{ candidates?: string[] }> {
  return {
    name: 'verify',
    description:
      "Check the function's file against the visible fixtures. With candidates, check those whole module sources instead, without saving them.",
    parameters: object({}, { candidates: { type: 'array', items: STRING } }),
    async run({ candidates = [] }) {
      const reports = await referee.verify(candidates.length > 0 ? candidates : [files.read(work.file)]);
      return reports
        .map((report, at) =>
          candidates.length > 0
            ? `Candidate ${at + 1}: ${describeReport(work.exportName, report, BATCH_PART_CHARS)}`
            : describeReport(work.exportName, report),
        )
        .join('\n');
    },
  };
}
