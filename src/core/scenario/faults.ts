import * as z from 'zod';

/** The kinds of fault that the referee can inject. */
export const FAULT_KINDS = {
  'off-by-one': 'A number or index is one too high or too low',
  boundary: 'A comparison gains or loses its equal case',
  comparison: 'A comparison points the other way',
  arithmetic: 'One arithmetic operator becomes another',
  logic: '&& and || trade places',
  'negated-condition': 'A condition is inverted',
  constant: 'A literal gets another value',
  'swapped-variable': 'Another variable in scope is used',
  'swapped-method': 'A method is replaced by a related one',
  'dropped-statement': 'A statement is removed',
} as const;
export type FaultKind = keyof typeof FAULT_KINDS;
export const FAULT_KIND_NAMES = Object.keys(FAULT_KINDS) as FaultKind[];

/** The fault that a run used. */
export const faultSchema = z.object({
  kind: z
    .enum([...FAULT_KIND_NAMES, 'replace', 'source'])
    .describe('`replace` and `source` are the two ways in which a scenario gives its own fault'),
  requested: z
    .enum(FAULT_KIND_NAMES)
    .optional()
    .describe('Set when the scenario named a kind that had no site a visible fixture catches'),
  line: z.int().describe('The first line that differs'),
  description: z.string(),
});
export type Fault = z.infer<typeof faultSchema>;
