import { env } from 'cloudflare:workers';
import { PROVIDERS } from '#core/agent/model.ts';
import type { Price } from '#core/api/preferences.ts';
import { databaseOf } from '#db/client.ts';
import { configurationOf } from '#db/settings.ts';
import { modelsUsed } from '#db/spending.ts';
import { cataloguedModels, describeModel } from '#inference/catalogue.ts';
import { configuredProviders } from '#inference/providers.ts';
import { inferenceOf } from '#runs/platform.ts';

export interface PricedModel {
  model: string;
  /** Null when unknown. */
  price: Price | null;
  edited: boolean;
  /** Whether it has been run, or is the default. */
  used: boolean;
}

/** The models of the configured providers, and any other that has been used or priced. It asks no server. */
export async function priceList(): Promise<PricedModel[]> {
  const { prices, settings } = await configurationOf(env);
  const used = new Set(await modelsUsed(databaseOf(env)));
  if (settings.CODEMODE_PROVIDER && settings.CODEMODE_MODEL)
    used.add(`${settings.CODEMODE_PROVIDER}/${settings.CODEMODE_MODEL}`);
  const offered = configuredProviders(await inferenceOf(env)).flatMap((provider) =>
    cataloguedModels(provider).map((id) => `${provider}/${id}`),
  );
  return [...new Set([...used, ...prices.keys(), ...offered])].map((model) => {
    const provider = PROVIDERS.find((name) => model.startsWith(`${name}/`));
    const listed = provider && describeModel(provider, model.slice(provider.length + 1), Infinity).price;
    return {
      model,
      price: prices.get(model) ?? listed ?? null,
      edited: prices.has(model),
      used: used.has(model),
    };
  });
}
