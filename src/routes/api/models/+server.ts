import { availableModels, defaultAgent } from '#lib/server/status.ts';
import type { RequestHandler } from './$types';

export const GET: RequestHandler = async () => {
  const [{ agent }, models] = await Promise.all([defaultAgent(), availableModels()]);
  return Response.json({ default: agent, models: [...new Set([agent?.model ?? [], models].flat())] });
};
