/** The handler that adapter-cloudflare generates. */
declare const handler: { fetch(request: Request, env: Env): Promise<Response> };
export default handler;
