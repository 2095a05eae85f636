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

export const POST: RequestHandler = async () =>
  Response.json({ ok: true, seeded: await loadKeys(env, DEMO) });
