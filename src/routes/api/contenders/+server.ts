import { offeredContenders } from '#lib/server/contenders.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json({ contenders: await offeredContenders() });
