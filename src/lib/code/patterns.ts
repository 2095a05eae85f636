import type { StepPayload } from '#core/code/request.ts';

export interface Pattern {
  name: string;
  summary: string;
  steps: StepPayload[];
  /** Runs first, as the parent that `steps` are compared with. */
  before?: StepPayload[];
  repeat?: number;
}

const loadExport = {
  name: 'Load',
  body: `return '{"orders": [{"id": 1, "total": 40,}, {"id": 2, "total": 2},]}';`,
};
const sumOrders = {
  name: 'Total',
  body: 'return input.orders.reduce((sum, order) => sum + order.total, 0);',
};
const prices = { name: 'Same inputs', body: 'return [0.5, 1.005, 19.99, 1234.5, -0.004];' };

export const PATTERNS: Pattern[] = [
  {
    name: 'Prove It',
    summary: 'Code, with each edge case judged',
    steps: [
      {
        name: 'Slugs',
        body: `const slug = (title: string) =>
  title
    .normalize('NFKD')
    .replace(/\\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-') ?? '';

check('words', slug('Hello world'), 'hello-world');
check('accents', slug('Crème brûlée'), 'creme-brulee');
check('punctuation', slug('What?! No...'), 'what-no');
check('spaces', slug('  a   b  '), 'a-b');
check('digits', slug('Top 10'), 'top-10');
check('nothing left', slug('***'), '');
return slug('Ready to ship');`,
      },
    ],
  },
  {
    name: 'Self-Healing',
    summary: 'A step fails, and a patched fork passes',
    before: [loadExport, { name: 'Parse', body: 'return JSON.parse(input);' }, sumOrders],
    steps: [
      loadExport,
      {
        name: 'Parse',
        body: `const repaired = input.replace(/,(?=\\s*[}\\]])/g, '');
console.log('Removed', input.length - repaired.length, 'stray commas');
return JSON.parse(repaired);`,
      },
      sumOrders,
    ],
  },
  {
    name: 'Agent Handoff',
    summary: 'Three agents in one chain: who did what',
    steps: [
      {
        name: 'Researcher',
        body: `console.log('Collected three days');
return { latencies: { Monday: 120, Tuesday: 480, Wednesday: 130 } };`,
      },
      {
        name: 'Analyst',
        body: `const [day, ms] = Object.entries(input.latencies).sort((a, b) => b[1] - a[1])[0];
return { day, ms };`,
      },
      { name: 'Writer', body: 'return `${input.day} was slowest, at ${input.ms} ms.`;' },
    ],
  },
  {
    name: 'Canary Deploy',
    summary: 'Old and new logic on the same inputs',
    before: [prices, { name: 'Format', body: "return input.map((price) => '$' + price.toFixed(2));" }],
    steps: [
      prices,
      {
        name: 'Format',
        body: `const dollars = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
});
return input.map((price) => dollars.format(price));`,
      },
    ],
  },
  {
    name: 'Stress Test',
    summary: 'Many runs, with the failures grouped',
    repeat: 40,
    steps: [
      {
        name: 'Make a list',
        body: `const length = repetition % 8;
return Array.from({ length }, () => Math.floor(Math.random() * 20));`,
      },
      {
        name: 'Find the largest',
        body: `const largest = input.toSorted().at(-1).valueOf();
check('is the maximum', largest, Math.max(...input));
return largest;`,
      },
    ],
  },
];
