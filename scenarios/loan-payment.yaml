name: loan-payment
prompt: |
  Write loanPayment(principal, annualPercent, years), which returns the fixed monthly payment
  that repays a loan. Interest compounds monthly at a twelfth of the annual rate, which is given
  in percent (6 means 6%), and each payment is made at the end of its month. At 0% the principal
  is split evenly over the months. Do not round the result.
  Throw an error containing "years" unless years is above 0.
reference: |
  export function loanPayment(principal: number, annualPercent: number, years: number): number {
    if (years <= 0) throw new RangeError('years must be above 0');
    const months = years * 12;
    const rate = annualPercent / 100 / 12;
    if (rate === 0) return principal / months;
    const growth = (1 + rate) ** months;
    return (principal * rate * growth) / (growth - 1);
  }
fault: arithmetic
tolerance: 0.005
fixtures:
  - { args: [200000, 6, 30], expect: 1199.101 }
  - { args: [10000, 5, 3], expect: 299.709 }
  - { args: [1200, 0, 2], expect: 50 }
  - { args: [600, 12, 0.5], expect: 103.529 }
  - { args: [1000, 5, 0], throws: years }
  - { args: [350000, 3.25, 15], expect: 2459.341, hidden: true }
  - { args: [1000, 0, 3], expect: 27.778, hidden: true }
  - { args: [0, 7, 10], expect: 0, hidden: true }
  - { args: [1000, 5, -2], throws: years, hidden: true }
