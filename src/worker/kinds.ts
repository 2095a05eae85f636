import { healKind } from '#heal/kind.ts';
import type { KindOfRun, RunSpec } from '#runs/run.ts';
import { taskKind } from '#tasks/kind.ts';

/** Every kind of run that a Run Durable Object drives. */
export const KINDS: Record<RunSpec['kind'], KindOfRun<RunSpec, unknown>> = { heal: healKind, repo: taskKind };
