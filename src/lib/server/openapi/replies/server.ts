import * as z from 'zod';
import type { StoreContents } from '#code/stores.ts';
import { TASK_AGENT_NAMES } from '#core/agent/registry.ts';
import { connectionResultSchema } from '#core/api/connection-test.ts';
import { spendingSchema, type Dashboard } from '#core/api/dashboard.ts';
import { capsSchema, priceSchema } from '#core/api/preferences.ts';
import type { LiveRuns } from '#db/dashboard.ts';
import type { Onboarding } from '#tasks/onboarding.ts';
import type { PricedModel } from '../../prices.ts';
import { editableNameSchema, type SettingState } from '../../settings.ts';
import { agent } from './common.ts';
import { run } from './runs.ts';

const texts = z.array(z.string());
const source = z.enum(['stored', 'environment']).nullable();

export const status = z.object({ agent: agent.nullable(), notices: texts });
export const models = z.object({ default: agent.nullable(), models: texts });
export const connectionTest = connectionResultSchema;

export const settings = z.record(
  editableNameSchema,
  z.object({
    source,
    inEnvironment: z.boolean(),
    stale: z.boolean(),
    shown: z.string().nullable(),
  }) satisfies z.ZodType<SettingState>,
);

export const price = z.object({ model: z.string(), price: priceSchema.nullable() });
export const prices = z.object({
  prices: z.array(price.extend({ edited: z.boolean(), used: z.boolean() }) satisfies z.ZodType<PricedModel>),
});
const byCap = z.record(capsSchema.keyof(), z.number());
export const caps = z.object({
  caps: capsSchema,
  spent: byCap.describe('The usage that providers have reported'),
  held: byCap.describe('The most that requests with no reported usage can have taken. Caps count it too'),
});

export const onboarding = z.object({
  sandboxProblem: z.string().nullable(),
  github: z.object({ server: z.url(), token: source }),
  agent: z.object({ harness: z.enum(TASK_AGENT_NAMES), command: z.string().nullable(), chosen: z.boolean() }),
  hasAuggieLogin: z.boolean(),
  followUpRepo: z.string().nullable(),
  hub: z.object({
    state: z.enum(['offline', 'connecting', 'online', 'retrying', 'refused']),
    detail: z.string(),
    url: z.url(),
    hasToken: z.boolean(),
  }),
}) satisfies z.ZodType<Onboarding>;

const days = { from: z.iso.date(), to: z.iso.date() };
const ended = z.object({ passed: z.int(), failed: z.int(), errors: z.int(), meanMs: z.number().nullable() });
const breakdown = z.array(ended.extend({ value: z.string(), rate: z.number().nullable() }));

export const dashboard = z.object({
  ...days,
  periods: z.array(ended.extend({ ...days, usd: z.number() })),
  kinds: breakdown,
  reasons: breakdown,
  contenders: breakdown,
  models: breakdown,
  scenarios: breakdown,
  faults: breakdown,
  spending: z.array(spendingSchema),
}) satisfies z.ZodType<Dashboard>;

const live = z.object({
  count: z.int(),
  runs: z.array(run),
}) satisfies z.ZodType<LiveRuns>;
export const queue = z.object({ concurrency: z.int(), running: live, queued: live });

export const rows = z.array(z.looseObject({})).describe('One object a row, by the names of its columns');
export const object = z.object({ key: z.string(), bytes: z.int() });

export const stores = z.object({
  kv: z.object({ keys: texts, more: z.boolean() }),
  r2: z.object({ objects: z.array(object), more: z.boolean() }),
  tables: z.array(z.object({ name: z.string(), columns: z.string() })),
  labDo: z.object({
    stores: z.array(z.object({ name: z.string(), bytes: z.int() })),
    more: z.boolean(),
    bytes: z.int(),
  }),
}) satisfies z.ZodType<StoreContents>;

export const table = z.object({
  name: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.enum(['NUMERIC', 'REAL', 'TEXT']) })),
  rows: z.int(),
  notes: texts,
});
