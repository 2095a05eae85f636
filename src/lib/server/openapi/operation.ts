import type * as z from 'zod';

/** One method of one route. Who may call it comes from src/auth/routes.ts. */
export interface Operation {
  summary: string;
  query?: z.ZodObject;
  /** A JSON body's schema, or another body's media type. */
  body?: z.ZodType | string;
  /** By status: a JSON reply's schema, or a description. The default is a JSON 200. */
  replies?: Record<number, z.ZodType | string>;
  /** Media types that the 200 may have, when it is not only JSON. */
  types?: string[];
}

/** Keyed like `GET /api/runs/[id]`. */
export type Operations = Record<string, Operation>;
