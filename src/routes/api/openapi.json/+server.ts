import { env } from 'cloudflare:workers';
import { publicUrlOf } from '#auth/gate.ts';
import { openApiDocument } from '#lib/server/openapi/document.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = ({ request }) => Response.json(openApiDocument(publicUrlOf(request, env)));
