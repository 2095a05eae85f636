import { healKind } from '#heal/kind.ts';
import type { Kind, RunSpec } from '#runs/run.ts';
import { repoKind } from '#tasks/kind.ts';

/** Every kind of run that a Run Durable Object drives. */
export const KINDS: Record<RunSpec['kind'], Kind<RunSpec, unknown>> = { heal: healKind, repo: repoKind };
