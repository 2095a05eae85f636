/** One thing that verifying a receipt established, disproved, or could not settle. */
export interface Finding {
  subject: 'signature' | 'key' | 'checks' | 'witness' | 'scenario' | 'hidden';
  status: 'confirmed' | 'failed' | 'unconfirmed';
  message: string;
}

/** The result of `molt verify`, and the reply to `POST /api/verify`. */
export interface Verification {
  /** True when nothing failed, whatever the receipt's verdict. */
  ok: boolean;
  /** What the receipt says. Null unless a trusted key signed it. */
  receipt: { id: string; kind: string; verdict: string; reason: string | null } | null;
  findings: Finding[];
}
