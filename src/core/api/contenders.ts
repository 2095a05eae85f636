import * as z from 'zod';
import { agentInfoSchema } from '../agent/agent.ts';
import { contenderSchema } from '../agent/contender.ts';

export const contenderNameSchema = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._+-]{0,99}$/u, {
    error: 'must be up to 100 letters, digits, spaces and . _ + -, starting with a letter or digit',
  });

/** A contender as a request gives it: by its fields, or by the name that an admin saved it under. */
export const contenderChoiceSchema = contenderSchema.extend({
  saved: contenderNameSchema.optional().describe('A saved contender, in place of every field but `label`'),
});
export type ContenderChoice = z.infer<typeof contenderChoiceSchema>;

/** A saved contender as admins see it. */
export const namedContenderSchema = contenderSchema.extend({ name: contenderNameSchema });
export type NamedContender = z.infer<typeof namedContenderSchema>;

/** A saved contender as members see it. */
export const offeredContenderSchema = namedContenderSchema
  .omit({ agentCommand: true })
  .extend({ commandDigest: agentInfoSchema.shape.commandDigest });
export type OfferedContender = z.infer<typeof offeredContenderSchema>;
