name: split-amount
prompt: |
  Write splitAmount(cents, shares), which divides money without losing a cent.
  cents is a BigInt of 0 or more, and shares is a Map from a name to a whole-number weight of 0 or more.
  Return a Map from each name to its BigInt amount. Each name first gets its proportional part,
  rounded down. The cents left over then go one each to the names with a weight above 0, in the
  order of the Map. Throw an error containing "no shares" when the weights add up to 0.
reference: |
  export function splitAmount(cents: bigint, shares: Map<string, number>): Map<string, bigint> {
    let total = 0n;
    for (const weight of shares.values()) total += BigInt(weight);
    if (total === 0n) throw new RangeError('there are no shares to split between');

    const partOf = (weight: number): bigint => (cents * BigInt(weight)) / total;
    let left = cents;
    for (const weight of shares.values()) left -= partOf(weight);

    const amounts = new Map<string, bigint>();
    for (const [name, weight] of shares) {
      const extra = weight > 0 && left > 0n ? 1n : 0n;
      amounts.set(name, partOf(weight) + extra);
      left -= extra;
    }
    return amounts;
  }
fault: boundary
fixtures:
  - args: [{ $bigint: '100' }, { $map: [[ana, 1], [bo, 1], [cy, 1]] }]
    expect: { $map: [[ana, { $bigint: '34' }], [bo, { $bigint: '33' }], [cy, { $bigint: '33' }]] }
  - args: [{ $bigint: '1000' }, { $map: [[host, 7], [guest, 3]] }]
    expect: { $map: [[host, { $bigint: '700' }], [guest, { $bigint: '300' }]] }
  - args: [{ $bigint: '5' }, { $map: [[idle, 0], [ana, 1], [bo, 2]] }]
    expect: { $map: [[idle, { $bigint: '0' }], [ana, { $bigint: '2' }], [bo, { $bigint: '3' }]] }
  - args: [{ $bigint: '2' }, { $map: [[ana, 1], [bo, 1], [cy, 1]] }]
    expect: { $map: [[ana, { $bigint: '1' }], [bo, { $bigint: '1' }], [cy, { $bigint: '0' }]] }
  - { args: [{ $bigint: '10' }, { $map: [] }], throws: no shares }
  - name: too large for a number
    args: [{ $bigint: '18014398509481987' }, { $map: [[ana, 1], [bo, 1]] }]
    expect: { $map: [[ana, { $bigint: '9007199254740994' }], [bo, { $bigint: '9007199254740993' }]] }
    hidden: true
  - args: [{ $bigint: '0' }, { $map: [[ana, 4]] }]
    expect: { $map: [[ana, { $bigint: '0' }]] }
    hidden: true
  - { args: [{ $bigint: '10' }, { $map: [[idle, 0]] }], throws: no shares, hidden: true }
