export const SIGNATURES = {
  ours: {
    label: '✓ Signature valid',
    tone: 'text-good',
    detail: "Signed with this server's key, and unchanged since.",
  },
  foreign: {
    label: 'Signed with another key',
    tone: 'text-warn',
    detail: "The signature holds, but its key is not this server's present one.",
  },
  broken: {
    label: '✗ Signature does not hold',
    tone: 'text-bad',
    detail: 'The receipt was changed after it was signed. Do not trust it.',
  },
} as const;
export type SignatureStatus = keyof typeof SIGNATURES;
