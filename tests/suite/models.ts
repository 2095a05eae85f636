import { answers, startModelServer, type ModelRequest, type Turn } from '../support/model-server.ts';
import { brokenDouble, DOUBLE, DOUBLE_FILE, write } from '../support/scenarios.ts';

export const named = (name: string) => ({ ...brokenDouble, name, export: 'double', file: DOUBLE_FILE });
export const model = (id: string) => ({ model: `openai-compatible/${id}` });

/** A model that has a price in the catalogue. */
export const PRICED = { model: 'cloudflare-workers-ai/@cf/zai-org/glm-5.3' };

/** `quitter` gives up and every other model repairs, unless `control` says otherwise. */
export async function startModels() {
  const control = {
    down: new Set<string>(),
    before: (_request: ModelRequest): unknown => undefined,
  };
  const server = await startModelServer(async (request): Promise<Turn> => {
    const { model, messages } = request.body;
    await control.before(request);
    if (control.down.has(model)) return answers(401, { error: { message: '=bad <key> & "more"' } });
    if (messages.at(-1)?.role === 'tool') return 'Done.';
    return model === 'quitter' ? { name: 'give_up', args: { reason: 'Too hard.' } } : write(DOUBLE);
  });
  const env = {
    ...server.env,
    CLOUDFLARE_BASE_URL: server.url,
    CLOUDFLARE_ACCOUNT_ID: 'made-up',
    CLOUDFLARE_API_KEY: 'made-up',
  };
  return { ...server, env, control };
}
