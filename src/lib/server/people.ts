import { env } from 'cloudflare:workers';
import pMap from 'p-map';
import * as z from 'zod';
import { invitationSchema, listInvitations } from '#auth/invitations.ts';
import { listMembers, memberSchema } from '#auth/members.ts';
import { listTokens, tokenSummarySchema } from '#auth/tokens.ts';
import { databaseOf } from '#db/client.ts';
import { runningSuitesOf, unfinishedRunsOf } from '#db/owned.ts';

const CANCELS_AT_ONCE = 16;

export const peopleSchema = z.object({
  members: z.array(memberSchema),
  invitations: z.array(invitationSchema),
  tokens: z.array(tokenSummarySchema),
});

/** Everyone who has a way in. */
export async function people(): Promise<z.infer<typeof peopleSchema>> {
  const db = databaseOf(env);
  const [members, invitations, tokens] = await Promise.all([
    listMembers(db),
    listInvitations(db),
    listTokens(db),
  ]);
  return { members, invitations, tokens };
}

/** Cancels what a removed member has under way, so that it spends no more. */
export async function cancelWorkOf(ownerId: string): Promise<void> {
  const db = databaseOf(env);
  const cancel = (runs: { id: string }[]): Promise<unknown> =>
    pMap(runs, ({ id }) => env.RUN.getByName(id).cancel(), {
      concurrency: CANCELS_AT_ONCE,
      stopOnError: false,
    });
  // Waiting runs go first, as ending any other gives its place to one of them. A suite would replace its own.
  await cancel(
    (await unfinishedRunsOf(db, ownerId)).filter(({ status, suiteId }) => status === 'queued' && !suiteId),
  );
  await Promise.all((await runningSuitesOf(db, ownerId)).map(({ id }) => env.SUITE.getByName(id).cancel()));
  await cancel(await unfinishedRunsOf(db, ownerId));
}
