import { env } from 'cloudflare:workers';
import { listInvitations, type Invitation } from '#auth/invitations.ts';
import { listMembers, type Member } from '#auth/members.ts';
import { listTokens, type TokenSummary } from '#auth/tokens.ts';
import { databaseOf } from '#db/client.ts';

/** Everyone who has a way in. */
export async function people(): Promise<{
  members: Member[];
  invitations: Invitation[];
  tokens: TokenSummary[];
}> {
  const db = databaseOf(env);
  const [members, invitations, tokens] = await Promise.all([
    listMembers(db),
    listInvitations(db),
    listTokens(db),
  ]);
  return { members, invitations, tokens };
}
