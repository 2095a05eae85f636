import * as z from 'zod';

export const epochMsSchema = z.int().describe('Milliseconds since 1970');
export const nextSchema = z.string().nullable().describe("The following page's `cursor`");
