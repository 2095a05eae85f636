import { people } from '#lib/server/people.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json(await people());
