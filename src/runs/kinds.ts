import { healKind } from '#heal/kind.ts';
import type { HealSpec } from '#heal/state.ts';
import { repoKind } from '#tasks/kind.ts';
import type { RepoSpec } from '#tasks/state.ts';
import type { Kind } from './run.ts';

/** Every kind of run that a Run Durable Object drives. */
export type RunSpec = HealSpec | RepoSpec;

export const KINDS: Record<RunSpec['kind'], Kind<RunSpec, unknown>> = { heal: healKind, repo: repoKind };
