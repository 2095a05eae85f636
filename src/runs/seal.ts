import { COMPATIBILITY_DATE } from '#core/platform/compatibility.ts';
import { RECEIPT_FORMAT, type Envelope } from '#core/receipt/envelope.ts';
import type { Details, Receipt } from '#core/receipt/receipt.ts';
import type { Settings } from '#core/settings/settings.ts';
import { signed } from '#core/receipt/signing.ts';
import { version } from '../../package.json';

type Facts = Omit<Envelope, 'format' | 'versions' | 'signature'>;

/** Makes a run's signed receipt. */
export function seal({ id, ...facts }: Facts, details: Details, settings: Settings): Receipt {
  if (!settings.MOLT_SIGNING_KEY)
    throw new Error('MOLT_SIGNING_KEY is not set, so no receipt can be signed.');
  const head = { format: RECEIPT_FORMAT, id, kind: details.kind } as const;
  const versions = { molt: version, runtime: `workerd ${COMPATIBILITY_DATE}` };
  return signed({ ...head, ...facts, ...details, versions }, settings.MOLT_SIGNING_KEY);
}
