import { structuredPatch } from 'diff';
import * as z from 'zod';

export const diffLineSchema = z.object({
  change: z.enum(['added', 'removed', 'same', 'gap']),
  line: z.int().describe('In the old text for a removed line, else in the new'),
  text: z.string(),
});
export type DiffLine = z.infer<typeof diffLineSchema>;

/** Past this many changed lines a diff takes long and says little. */
const MOST_EDITS = 2_000;

export function diffLines(before: string, after: string, context = 3): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context,
    stripTrailingCr: true,
    maxEditLength: MOST_EDITS,
  });
  const marked = (mark: string, text: string): string[] => text.split('\n').map((line) => mark + line);
  const hunks = patch?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...marked('-', before), ...marked('+', after)] },
  ];

  const lines: DiffLine[] = [];
  for (const hunk of hunks) {
    let { oldStart: oldLine, newStart: newLine } = hunk;
    if (lines.length > 0) lines.push({ change: 'gap', line: newLine, text: '' });
    for (const entry of hunk.lines) {
      const text = entry.slice(1);
      if (entry[0] === '-') lines.push({ change: 'removed', line: oldLine++, text });
      if (entry[0] === '+') lines.push({ change: 'added', line: newLine++, text });
      if (entry[0] === ' ') {
        oldLine++;
        lines.push({ change: 'same', line: newLine++, text });
      }
    }
  }
  return lines;
}
