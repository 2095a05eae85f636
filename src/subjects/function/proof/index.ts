import * as z from 'zod';
import { clip } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { HEAL_PHASES } from '#core/receipt/heal-record.ts';
import { LIMITS } from '#core/limits.ts';
import { RECEIPT_FORMAT, signatureSchema } from '#core/receipt/envelope.ts';
import { RULES, type Receipt } from '#core/receipt/receipt.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { signatureHolds } from '#core/receipt/signing.ts';
import { validate } from '#core/validate.ts';
import type { Sandbox } from '#sandbox/types.ts';
import { headingSchema, type Finding, type Verification } from './finding.ts';
import { readReceipt } from './read.ts';
import { replay } from './replay.ts';

export interface TrustedKey {
  publicKey: string;
  /** Ends the sentence "It was signed with …". */
  origin: string;
}

/** What a replay reads. A key that is trusted by its URL may have signed anything. */
const replayableSchema = z.object({
  seed: z.int(),
  rules: z.int().min(1).max(RULES, 'is newer than this Molt knows. Update it').optional(),
  sources: z.record(z.string(), z.string().nullable()),
  scenario: z.object({
    export: z.string(),
    tolerance: z.number(),
    fixtures: z.array(z.object({ args: z.array(z.unknown()) })).max(LIMITS.fixtures),
    hidden: z.object({ count: z.int() }),
  }),
  checks: z
    .array(
      z.object({
        phase: z.enum(HEAL_PHASES),
        source: z.string(),
        steps: z.array(z.int()).optional(),
        visible: z.object({ failed: z.int(), failures: z.array(z.object({ index: z.int() })) }),
        hidden: z.object({ failed: z.int() }).nullable(),
        difference: z.object({ args: z.array(z.unknown()), expected: z.object({}) }).optional(),
      }),
    )
    .max(2 * LIMITS.attempts + 2),
});

/** Checks a receipt's signature against the trusted keys, and only then runs its sources. */
export async function verifyReceipt(
  sandbox: Sandbox,
  text: string,
  trusted: readonly TrustedKey[],
  scenario?: Scenario,
): Promise<Verification> {
  const findings: Finding[] = [];
  const reject = (subject: Finding['subject'], message: string): Verification => ({
    ok: false,
    receipt: null,
    findings: [...findings, { subject, status: 'failed', message }],
  });

  const { document, ambiguity } = readReceipt(text);
  if (ambiguity) return reject('signature', `The receipt was changed after it was signed. ${ambiguity}`);
  const { data: signature } = signatureSchema.strict().safeParse(document.signature);
  if (!signature)
    return reject('signature', 'The receipt has no Ed25519 signature in the form that Molt writes.');
  if (!signatureHolds({ ...document, signature }))
    return reject('signature', 'The receipt was changed after it was signed.');
  findings.push({ subject: 'signature', status: 'confirmed', message: 'Nothing was changed after signing.' });

  const key = trusted.find(({ publicKey }) => publicKey === signature.publicKey);
  if (!key) {
    return reject(
      'key',
      `It was signed with ${clip(signature.publicKey, 50)}, which is not a trusted key. Get the signer's key from its /.well-known/molt-key.json, and pass that to molt verify with --key.`,
    );
  }
  findings.push({ subject: 'key', status: 'confirmed', message: `It was signed with ${key.origin}.` });

  if (document.format !== RECEIPT_FORMAT)
    throw new Refusal(`This Molt reads only receipts of format ${RECEIPT_FORMAT}. Update it.`);
  const heading = validate('The receipt', headingSchema, document);
  const receipt = document as unknown as Receipt;
  if (receipt.kind === 'heal') {
    validate('The receipt', replayableSchema, document);
    findings.push(...(await replay(sandbox, receipt, scenario)));
  } else {
    if (scenario) throw new Refusal(`A ${heading.kind} run has no scenario. Leave out --scenario.`);
    const message = `A ${heading.kind} receipt is checked by its signature alone. Nothing was run again.`;
    findings.push({ subject: 'checks', status: 'unconfirmed', message });
  }
  return { ok: findings.every(({ status }) => status !== 'failed'), receipt: heading, findings };
}
