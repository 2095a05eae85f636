/** Routes that a visitor may reach, by exact id. Those that show a run or a suite show only what is shared. */
const PUBLIC_ROUTES = [
  '/sign-in',
  '/invite/[token]',
  '/demo',
  '/docs/[[page]]',
  '/.well-known/molt-key.json',
  '/gallery',
  '/compare',
  '/receipts/[id]',
  '/receipts/[id].json',
  '/receipts/[id].html',
  '/results/[id]',
  '/results/[id].json',
  '/suites/[id]',
  '/suites/[id].json',
];

/** Routes for members, with everything below them. */
const MEMBER_ROUTES = [
  '/account',
  '/sign-out',
  '/runs',
  '/triage',
  '/scenarios',
  '/editor',
  '/import',
  '/suites',
  '/compose',
  '/tasks',
  '/run',
  '/lab',
  '/seed',
  '/api/status',
  '/api/models',
  '/api/contenders',
  '/api/account',
  '/api/runs',
  '/api/scenarios',
  '/api/import',
  '/api/suites',
  '/api/tasks',
  '/api/verify',
  '/api/openapi.json',
];

/** A route that is not listed is for admins. */
export function accessTo(routeId: string): 'public' | 'member' | 'admin' {
  if (PUBLIC_ROUTES.includes(routeId)) return 'public';
  const listed = routeId === '/' || MEMBER_ROUTES.some((route) => `${routeId}/`.startsWith(`${route}/`));
  return listed ? 'member' : 'admin';
}
