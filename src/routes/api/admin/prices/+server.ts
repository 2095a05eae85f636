import { env } from 'cloudflare:workers';
import { storePrice } from '#db/settings.ts';
import { priceList } from '#lib/server/prices.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import { priceChangeSchema } from '#lib/server/schemas.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => Response.json({ prices: await priceList() });

export const PUT: RequestHandler = endpoint(async ({ request, locals }) => {
  const { model, price } = await readJson(request, priceChangeSchema);
  await storePrice(env, model, price);
  locals.audit = price
    ? `Priced ${model} at $${price.input} in and $${price.output} out`
    : `Reset the price of ${model}`;
  return Response.json({ model, price });
});
