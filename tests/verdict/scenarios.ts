/** Its fixtures miss both boundaries. */
export const grade = {
  name: 'grade',
  prompt: 'Write grade(score): A from 90, B from 80, else C.',
  reference: `export function grade(score: number): string {
  if (score >= 90) return 'A';
  return score >= 80 ? 'B' : 'C';
}
`,
  fixtures: [
    { args: [95], expect: 'A', hidden: false },
    { args: [85], expect: 'B' },
    { args: [70], expect: 'C' },
  ],
};
