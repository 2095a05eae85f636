/** What a code run adds to the receipt's envelope. */
export interface CodeDetails {
  kind: 'code';
}
