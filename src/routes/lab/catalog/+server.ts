import { catalog } from '#code/catalog.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = () => Response.json(catalog());
