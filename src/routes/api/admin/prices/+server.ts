import { env } from 'cloudflare:workers';
import * as z from 'zod';
import { modelNameSchema, priceSchema } from '#core/preferences.ts';
import { storePrice } from '#db/settings.ts';
import { priceList } from '#lib/server/prices.ts';
import { endpoint } from '#lib/server/refuse.ts';
import { readJson } from '#lib/server/request.ts';
import type { RequestHandler } from './$types';

const changeSchema = z.strictObject({
  model: modelNameSchema,
  price: priceSchema
    .partial({ cacheRead: true, cacheWrite: true })
    .transform((price) => ({ cacheRead: price.input, cacheWrite: price.input, ...price }))
    .nullable(),
});

export const GET: RequestHandler = async () => Response.json({ prices: await priceList() });

export const PUT: RequestHandler = endpoint(async ({ request, locals }) => {
  const { model, price } = await readJson(request, changeSchema);
  await storePrice(env, model, price);
  locals.audit = price
    ? `Priced ${model} at $${price.input} in and $${price.output} out`
    : `Reset the price of ${model}`;
  return Response.json({ model, price });
});
