import * as z from 'zod';
import { PROVIDER_NAME } from '../agent/model.ts';
import { runOptionsSchema } from './runs.ts';

const dollars = z.number().min(0).max(1e9);

/** US dollars per million tokens. */
export const priceSchema = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars,
  cacheWrite: dollars,
});
export type Price = z.output<typeof priceSchema>;

export const modelNameSchema = z
  .string()
  .max(200)
  .regex(new RegExp(`^${PROVIDER_NAME}/\\S+$`), {
    error: 'must be provider/id',
  });

/** Null is no cap. Days and months are UTC. */
export const capsSchema = z.strictObject({
  dailyUsd: dollars.nullable().default(null),
  monthlyUsd: dollars.nullable().default(null),
  dailyTokens: z.int().min(0).nullable().default(null),
});
export type Caps = z.output<typeof capsSchema>;

export const demoSchema = runOptionsSchema.pick({ agent: true, model: true }).extend({
  enabled: z.boolean().default(false),
  scenario: z.string().min(1).max(200).default('wordcount'),
  /** The saved version that runs, or null for the bundled scenario. Left out, it is the newest when the demo is saved. */
  version: z.int().min(1).nullable().optional(),
  perMinute: z.int().min(1).max(1_000).default(3),
  perDay: z.int().min(1).max(100_000).default(50),
});
export type Demo = z.output<typeof demoSchema>;

/** What admins choose that is neither a secret nor a variable of the environment. */
export interface Preferences {
  caps: Caps;
  demo: Demo;
}
