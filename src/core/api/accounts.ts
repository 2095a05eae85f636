import * as z from 'zod';

export const ROLES = ['admin', 'member'] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const SHORTEST_PASSWORD = 10;

/** A line that is safe to show anywhere: it has nothing invisible, and cannot reorder what follows it. */
export const labelSchema = z
  .string()
  .trim()
  .max(60, { error: 'may have 60 characters at most' })
  .regex(/^[^\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]*$/u, { error: 'may hold only visible characters and spaces' });

export const nameSchema = labelSchema.min(1, { error: 'is required' });

/** Stands in the place of an account as the owner of the runs that visitors start. */
export const DEMO_OWNER = 'demo';
/** The same for the tasks that come from Molten Hub. */
export const HUB_OWNER = 'hub';

/** What the audit log and lists of runs call those who have no account. */
export const NAMELESS = { adminToken: 'Admin token', visitor: 'A visitor', hub: 'Molten Hub' };

export const accountNameSchema = nameSchema.refine(
  (name) => !Object.values(NAMELESS).map(loginOf).includes(loginOf(name)),
  { error: 'is reserved' },
);

export const passwordSchema = z
  .string()
  .min(SHORTEST_PASSWORD, { error: `needs at least ${SHORTEST_PASSWORD} characters` })
  .max(1_000);

/** Names that differ only in case or in the form of a letter are one name. */
export function loginOf(name: string): string {
  return name.normalize('NFKC').toLowerCase().trim().replace(/\s+/g, ' ');
}
