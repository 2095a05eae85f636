import type { Problem } from './problem.ts';

/** A request that Molt refuses. The message is for the user, and names the cause and the fix. */
export class Refusal extends Error {
  readonly status: number;
  readonly problems: readonly Problem[];

  constructor(message: string, status = 400, problems: readonly Problem[] = []) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

export function describeProblem({ field, message, line }: Problem): string {
  return [line && `line ${line}`, field, message].filter(Boolean).join(': ');
}

/** What a Refusal objects to, as a list of at least one. Any other error is thrown on. */
export function problemsOf(error: unknown): readonly Problem[] {
  if (!(error instanceof Refusal)) throw error;
  return error.problems.length > 0 ? error.problems : [{ field: '', message: error.message }];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function refusalResponse({ message, status, problems }: Refusal): Response {
  const headers: HeadersInit = status === 401 ? { 'www-authenticate': 'Bearer realm="molt"' } : {};
  return Response.json({ error: message, ...(problems.length > 0 ? { problems } : {}) }, { status, headers });
}
