import { createHmac, timingSafeEqual } from 'node:crypto';

export interface RunClaims {
  run: string;
  /** `provider/id`. */
  model: string;
  /** In tokens. */
  budget: number;
}

function seal(secret: string, payload: string): string {
  return `${payload}.${createHmac('sha256', secret).update(`run-token:${payload}`).digest('base64url')}`;
}

/** The token needs no expiry: the run's ledger refuses it once the run has ended. */
export async function signRunToken(secret: string, { run, model, budget }: RunClaims): Promise<string> {
  return seal(secret, Buffer.from(JSON.stringify({ run, model, budget })).toString('base64url'));
}

/** The claims of a token that `secret` signed, or null. */
export function checkRunToken(secret: string, token: string): RunClaims | null {
  const [payload = ''] = token.split('.');
  const [given, expected] = [Buffer.from(token), Buffer.from(seal(secret, payload))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
  return JSON.parse(Buffer.from(payload, 'base64url').toString()) as RunClaims;
}
