import { queueState } from '#lib/server/limits.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await queueState());
