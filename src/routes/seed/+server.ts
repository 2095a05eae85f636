import { env } from 'cloudflare:workers';
import { loadKeys } from '#code/stores.ts';
import type { RequestHandler } from './$types';

/** The keys that Lab's examples read. */
const DEMO = {
  'config:theme': 'dark',
  'user:1': { name: 'Alice', role: 'admin' },
  'user:2': { name: 'Bob', role: 'viewer' },
  'user:3': { name: 'Carol', role: 'editor' },
};

/** The stores are the admins', so a member's call leaves alone a key that is already there. */
export const POST: RequestHandler = async ({ locals }) => {
  const keys = Object.keys(DEMO);
  const kept = locals.caller?.role === 'admin' ? null : await env.GUEST_KV.get(keys);
  await loadKeys(
    env,
    Object.fromEntries(Object.entries(DEMO).filter(([key]) => typeof kept?.get(key) !== 'string')),
  );
  return Response.json({ ok: true, seeded: keys.length });
};
