import { handleProxy } from '#inference/proxy.ts';
import { inferenceOf } from '#runs/platform.ts';

export async function serveModelProxy(
  request: Request,
  env: Env,
  context: Pick<ExecutionContext, 'waitUntil'>,
): Promise<Response> {
  return handleProxy(request, {
    ...(await inferenceOf(env)),
    ledgerOf: (id) => env.RUN.getByName(id),
    waitUntil: (work) => context.waitUntil(work),
  });
}
