import * as z from 'zod';
import {
  accountNameSchema,
  labelSchema,
  nameSchema,
  passwordSchema,
  roleSchema,
} from '#core/api/accounts.ts';
import { PROVIDER_NAME } from '#core/agent/model.ts';
import { modelNameSchema, priceSchema } from '#core/api/preferences.ts';
import { runExportSchema } from '#core/api/runs.ts';
import { editableNameSchema } from './settings.ts';

// What a route reads and the OpenAPI document describes. SvelteKit lets a route's file export only handlers.

export const accountChangeSchema = z.strictObject({
  name: accountNameSchema.optional(),
  password: passwordSchema.optional(),
  currentPassword: z.string().max(1_000).default(''),
});
export const newTokenSchema = z.strictObject({ name: nameSchema });
export const signInLinkSchema = z.strictObject({ user: z.string().max(200).optional() });
export const roleChangeSchema = z.strictObject({ role: roleSchema });
export const newInvitationSchema = z.strictObject({
  role: roleSchema.default('member'),
  note: labelSchema.default(''),
});

// Keys go into headers, where anything else is an error that would quote them.
const settingSchema = z
  .string()
  .trim()
  .max(4_000)
  .regex(/^[ -~]*$/, { error: 'may hold only printable ASCII characters' });
export const settingChangesSchema = z.record(
  editableNameSchema,
  z.union([z.string(), z.number()]).transform(String).pipe(settingSchema).nullable(),
);
export const connectionTestSchema = z.strictObject({
  provider: z
    .string()
    .max(100)
    .regex(new RegExp(`^${PROVIDER_NAME}$`), { error: "must be a provider's name" }),
  model: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe("Its id. By default, the provider's default model"),
});
export const priceChangeSchema = z.strictObject({
  model: modelNameSchema,
  price: priceSchema
    .partial({ cacheRead: true, cacheWrite: true })
    .transform((price) => ({ cacheRead: price.input, cacheWrite: price.input, ...price }))
    .nullable(),
});
export const exportQuerySchema = runExportSchema.extend({
  table: z.enum(['runs', 'spending', 'audit']).default('runs'),
});

export const scenarioQuerySchema = z.object({
  format: z.enum(['json', 'yaml']).optional(),
  against: z.coerce.number().int().min(1).optional().describe('A version to give the diff from'),
});
export const archiveSchema = z.strictObject({ archived: z.boolean() });
