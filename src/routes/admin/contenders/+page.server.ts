import { env } from 'cloudflare:workers';
import { databaseOf } from '#db/client.ts';
import { listContenders } from '#db/contenders.ts';
import type { PageServerLoad } from './$types';

export const load: PageServerLoad = async () => ({ contenders: await listContenders(databaseOf(env)) });
