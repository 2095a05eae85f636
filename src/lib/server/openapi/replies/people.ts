import * as z from 'zod';
import type { Invitation } from '#auth/invitations.ts';
import type { Member } from '#auth/members.ts';
import type { TokenSummary } from '#auth/tokens.ts';
import { ROLES } from '#core/api/accounts.ts';
import type { AuditEntry } from '#db/audit.ts';
import type { Account } from '../../account.ts';
import { epochMs, named } from './common.ts';

const role = z.enum(ROLES);

export const member = named.extend({
  name: z.string(),
  role,
  createdAt: epochMs,
  hasPassword: z.boolean(),
}) satisfies z.ZodType<Member>;
export const account = member.extend({ needsPassword: z.boolean() }) satisfies z.ZodType<Account>;

const token = named.extend({
  name: z.string(),
  owner: z.string(),
  createdAt: epochMs,
  usedAt: epochMs.nullable(),
}) satisfies z.ZodType<TokenSummary>;
export const tokens = z.object({ tokens: z.array(token) });
export const newToken = named.extend({ token: z.string() }).describe('The token, shown only now');

const invitation = named.extend({
  role,
  note: z.string(),
  expiresAt: epochMs,
}) satisfies z.ZodType<Invitation>;
export const people = tokens.extend({ members: z.array(member), invitations: z.array(invitation) });

export const link = z.object({ url: z.url() }).describe('A link that works once');
export const invited = link.extend(named.shape).describe("The invitation's link, which works once");

const entry = z.object({
  seq: z.int(),
  at: epochMs,
  actorId: z.string().nullable(),
  actor: z.string(),
  request: z.string(),
  detail: z.string().nullable(),
}) satisfies z.ZodType<AuditEntry>;
export const auditPage = z.object({ entries: z.array(entry), next: z.int().nullable() });
