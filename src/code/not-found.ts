export const notFound = (): Response => Response.json({ error: 'not found' }, { status: 404 });

/** Lab's routes answer a wrong method as they do an unknown path. */
const LAB_PATH = /^\/(seed$|lab\/|results\/)/;

/** Lab's JSON 404, in place of an error page that the client did not ask for. */
export function orNotFound(request: Request, response: Response): Response {
  if (request.headers.get('accept')?.includes('text/html')) return response;
  const unknown =
    response.status === 404
      ? !response.headers.get('content-type')?.includes('json')
      : response.status === 405 && LAB_PATH.test(new URL(request.url).pathname);
  return unknown ? notFound() : response;
}
