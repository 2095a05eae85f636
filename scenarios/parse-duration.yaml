name: parse-duration
prompt: |
  Write parseDuration(text), which turns a duration such as "1h30m" into milliseconds.
  A duration is one or more parts, which are added up, with optional spaces around and between them.
  A part is a whole or decimal number followed directly by a unit: ms, s, m, h or d (24 hours).
  Units are read in either letter case.
  Throw an error containing "unknown unit" when a number is followed by letters that are not a unit.
  Throw an error containing "not a duration" for any other text, including an empty one or a bare number.
reference: |
  const UNITS = new Map<string, number>([
    ['ms', 1],
    ['s', 1000],
    ['m', 60_000],
    ['h', 3_600_000],
    ['d', 86_400_000],
  ]);

  export function parseDuration(text: string): number {
    const lower = text.toLowerCase();
    if (!/^ *(\d+(\.\d+)?[a-z]+ *)+$/.test(lower)) throw new Error(`not a duration: ${text}`);
    let total = 0;
    for (const [, amount, unit] of lower.matchAll(/([\d.]+)([a-z]+)/g)) {
      const size = UNITS.get(unit);
      if (size === undefined) throw new Error(`unknown unit: ${unit}`);
      total += Number(amount) * size;
    }
    return total;
  }
fault: any
fixtures:
  - { args: ['90s'], expect: 90000 }
  - { args: ['1h30m'], expect: 5400000 }
  - { args: ['250ms'], expect: 250 }
  - { args: ['1.25d'], expect: 108000000 }
  - { args: [' 2M  5S '], expect: 125000 }
  - { args: ['3 weeks'], throws: not a duration }
  - { args: ['42'], throws: not a duration }
  - { args: [''], throws: not a duration }
  - { args: ['3w'], throws: unknown unit }
  - { args: ['1d 2h 3m 4s 5ms'], expect: 93784005, hidden: true }
  - { args: ['0.5h'], expect: 1800000, hidden: true }
  - { args: ['0s'], expect: 0, hidden: true }
  - { args: ['1h 10min'], throws: unknown unit, hidden: true }
  - { args: ['-5s'], throws: not a duration, hidden: true }
