import { env } from 'cloudflare:workers';
import * as z from 'zod';
import type { ServiceName } from '#core/agent/model.ts';
import { priceSchema } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { configurationOf } from '#db/settings.ts';
import { modelsUsed } from '#db/spending.ts';
import { cataloguedModels, describeModel } from '#inference/catalogue.ts';
import { configuredProviders } from '#inference/providers.ts';
import { upstreamOf } from '#inference/upstreams.ts';
import { inferenceOf } from '#runs/platform.ts';

export const pricedModelSchema = z.object({
  model: z.string(),
  price: priceSchema.nullable().describe('Null when unknown'),
  edited: z.boolean(),
  used: z.boolean().describe('Whether it has been run, or is the default'),
});
export type PricedModel = z.infer<typeof pricedModelSchema>;

/** The models of the configured providers, and any other that has been used or priced. It asks no server. */
export async function priceList(): Promise<PricedModel[]> {
  const { prices, settings } = await configurationOf(env);
  const used = new Set(await modelsUsed(databaseOf(env)));
  if (settings.CODEMODE_PROVIDER && settings.CODEMODE_MODEL)
    used.add(`${settings.CODEMODE_PROVIDER}/${settings.CODEMODE_MODEL}`);
  const inference = await inferenceOf(env);
  const serviceOf = (provider: string): ServiceName => upstreamOf(inference, provider).service;
  const offered = configuredProviders(inference).flatMap((provider) =>
    cataloguedModels(serviceOf(provider)).map((id) => `${provider}/${id}`),
  );
  return [...new Set([...used, ...prices.keys(), ...offered])].map((model) => {
    const [provider = '', ...id] = model.split('/');
    const listed = describeModel(serviceOf(provider), id.join('/')).price;
    return {
      model,
      price: prices.get(model) ?? listed ?? null,
      edited: prices.has(model),
      used: used.has(model),
    };
  });
}
