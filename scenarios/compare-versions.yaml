name: compare-versions
prompt: |
  Write compareVersions(a, b), which returns -1 when version a is older than b, 1 when it is newer,
  and 0 when they are the same. A version is whole numbers joined by dots, with an optional leading "v".
  Compare the numbers from the left, by value: 1.10 is newer than 1.9.
  A missing number counts as 0, so 1.2 and 1.2.0 are the same.
reference: |
  const numbersOf = (version: string): number[] => version.replace(/^v/, '').split('.').map(Number);

  export function compareVersions(a: string, b: string): -1 | 0 | 1 {
    const left = numbersOf(a);
    const right = numbersOf(b);
    for (let i = 0; i < Math.max(left.length, right.length); i++) {
      const difference = (left[i] ?? 0) - (right[i] ?? 0);
      if (difference !== 0) return difference < 0 ? -1 : 1;
    }
    return 0;
  }
fault:
  find: Math.max
  replace: Math.min
fixtures:
  - { args: ['1.2.3', '1.2.4'], expect: -1 }
  - { args: ['1.10', '1.9'], expect: 1 }
  - { args: ['v2.0.0', '2.0.0'], expect: 0 }
  - { args: ['1.2', '1.2.0'], expect: 0 }
  - { args: ['1.2', '1.2.1'], expect: -1 }
  - { args: ['3.0.0.1', '3'], expect: 1 }
  - { args: ['4', '4.0.0.0.2'], expect: -1, hidden: true }
  - { args: ['v10.0', 'v9.99.99'], expect: 1, hidden: true }
  - { args: ['0.1.0.0', '0.01'], expect: 0, hidden: true }
  - { args: ['7.1.0.0.5', '7.1'], expect: 1, hidden: true }
