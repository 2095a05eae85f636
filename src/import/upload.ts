import * as z from 'zod';
import { savedSchema } from '#core/scenario/saved.ts';
import { skippedSchema } from './imported.ts';
import { previewSchema } from './preview.ts';

const file = {
  text: z.string(),
  fileName: z.string().min(1).max(300).default('The file'),
  /** Shows what would be saved, and saves nothing. */
  preview: z.boolean().default(false),
};
/** Without `replace`, a scenario whose name is taken is skipped. With it, it becomes a new version. */
const dataSet = { ...file, replace: z.boolean().default(false) };

/** The body of `POST /api/import`: one file. */
export const uploadSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['scenario', 'humanevalpack']), ...dataSet }),
  z.strictObject({
    kind: z.literal('exercism'),
    ...dataSet,
    solution: z.string().optional(),
    export: z.string().optional(),
    description: z.string().optional(),
  }),
  z.strictObject({ kind: z.literal('fixtures'), ...file, into: z.string().min(1) }),
]);
export type Upload = z.output<typeof uploadSchema>;

export const uploadResultSchema = z.object({
  saved: z.array(savedSchema.extend({ fixtures: z.int() })),
  skipped: skippedSchema,
  notes: z.array(z.string()),
  previews: z.array(previewSchema).optional(),
});
export type UploadResult = z.infer<typeof uploadResultSchema>;
