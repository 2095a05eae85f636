import type { Miniflare } from 'miniflare';

/** Has a lasting server take tasks from Molten Hub. Without a hub token, that comes to nothing. */
export async function joinHub(app: Miniflare): Promise<void> {
  const hubs = (await app.getDurableObjectNamespace('HUB')) as unknown as Env['HUB'];
  await hubs.get(hubs.idFromName('hub')).fetch('http://hub/join');
}
