import type { Usage } from '../agent/usage.ts';
import type { Ending } from './verdict.ts';

export const RECEIPT_FORMAT = 1;

export interface PhaseRecord {
  phase: string;
  ok: boolean;
  ms: number;
  skipped?: true;
}

export interface Signature {
  algorithm: 'Ed25519';
  /** Both are base64url. */
  publicKey: string;
  value: string;
}

/** What the receipts of every kind of run have in common. */
export interface Envelope extends Ending {
  format: typeof RECEIPT_FORMAT;
  id: string;
  createdAt: string;
  endedAt: string;
  usage: Usage;
  /** The phases that the run reached. */
  phases: PhaseRecord[];
  versions: { molt: string; runtime: string };
  signature: Signature;
}
