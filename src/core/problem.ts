import * as z from 'zod';

// Apart from errors.ts, which the client library and the SQL worker load without zod.

/** One thing wrong with a document, at a field such as `fixtures[2].args`. */
export const problemSchema = z.object({ field: z.string(), message: z.string(), line: z.int().optional() });
export type Problem = z.infer<typeof problemSchema>;
