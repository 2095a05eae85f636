import type * as z from 'zod';

/** One method of one route. Who may call it comes from src/auth/routes.ts. */
export interface ApiOperation {
  summary: string;
  query?: z.ZodObject;
  /** A JSON body's schema, or another body's media type. */
  body?: z.ZodType | string;
  /** By status: a JSON reply's schema, or another reply's description. */
  replies: Record<number, z.ZodType | string>;
  /** The 200's media types, other than JSON. */
  types?: string[];
}

/** Keyed like `GET /api/runs/[id]`. */
export type ApiOperations = Record<string, ApiOperation>;
