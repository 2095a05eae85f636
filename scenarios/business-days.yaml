name: business-days
export: addBusinessDays
prompt: |
  Write addBusinessDays(start, days, holidays), which returns the Date that lies a number of
  business days after the Date start, at the same time of day. Work in UTC.
  A business day is a Monday to Friday that is not in holidays, an optional Set of "YYYY-MM-DD" strings.
  The start day itself is never counted. A negative number of days counts backwards, and 0 gives
  the start, even when that is not a business day.
reference: |
  const isWeekend = (date: Date): boolean => date.getUTCDay() === 0 || date.getUTCDay() === 6;

  export function addBusinessDays(start: Date, days: number, holidays = new Set<string>()): Date {
    const date = new Date(start);
    let left = Math.abs(days);
    while (left > 0) {
      date.setUTCDate(date.getUTCDate() + Math.sign(days));
      const isHoliday = holidays.has(date.toISOString().slice(0, 10));
      if (!isWeekend(date) && !isHoliday) left--;
    }
    return date;
  }
fault: negated-condition
fixtures:
  - { name: midweek, args: [{ $date: '2024-03-04' }, 2], expect: { $date: '2024-03-06' } }
  - { name: over a weekend, args: [{ $date: '2024-03-08' }, 1], expect: { $date: '2024-03-11' } }
  - { name: backwards, args: [{ $date: '2024-03-05' }, -3], expect: { $date: '2024-02-29' } }
  - { name: none from a Saturday, args: [{ $date: '2024-03-09' }, 0], expect: { $date: '2024-03-09' } }
  - name: over holidays
    args: [{ $date: '2024-12-24T09:30:00Z' }, 2, { $set: ['2024-12-25', '2024-12-26'] }]
    expect: { $date: '2024-12-30T09:30:00Z' }
  - { args: [{ $date: '2024-03-10' }, 5], expect: { $date: '2024-03-15' }, hidden: true }
  - { args: [{ $date: '2023-12-15' }, 20], expect: { $date: '2024-01-12' }, hidden: true }
  - args: [{ $date: '2025-01-02T23:59:00Z' }, -1, { $set: ['2025-01-01'] }]
    expect: { $date: '2024-12-31T23:59:00Z' }
    hidden: true
