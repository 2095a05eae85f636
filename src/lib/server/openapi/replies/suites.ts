import * as z from 'zod';
import { namedContenderSchema, offeredContenderSchema } from '#core/api/contenders.ts';
import { summarySchema } from '#suite/types.ts';
import { next, shared } from './common.ts';

export {
  estimateSchema as estimate,
  progressSchema as progress,
  reportSchema as report,
} from '#suite/types.ts';

export const suitePage = z.object({ suites: z.array(summarySchema), next });
export const sharedSuite = shared.extend({ receipts: z.boolean() });

export const savedContender = namedContenderSchema;
export const savedContenders = z.object({ contenders: z.array(namedContenderSchema) });
export const offeredContenders = z.object({ contenders: z.array(offeredContenderSchema) });
