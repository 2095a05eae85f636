import { env } from 'cloudflare:workers';
import { findMember, removeMember, setRole } from '#auth/members.ts';
import { databaseOf } from '#db/client.ts';
import { cancelWorkOf } from '#lib/server/people.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { roleChangeSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const PATCH: RequestHandler = endpoint(async ({ params, request, locals }) => {
  const db = databaseOf(env);
  const { role } = await readJson(request, roleChangeSchema);
  const member = await findMember(db, params);
  await setRole(db, member, role);
  locals.audit = `Gave ${member.name} the role ${role}`;
  return Response.json({ ...member, role });
});

export const DELETE: RequestHandler = endpoint(async ({ params, locals }) => {
  const db = databaseOf(env);
  const member = await findMember(db, params);
  await removeMember(db, member);
  await cancelWorkOf(member.id);
  locals.audit = `Removed ${member.name}`;
  return Response.json({ id: member.id });
});
