import { runBody } from '../support/runs.ts';
import type { Feature } from './feature.ts';

// The `history` benchmark times the lists with many runs.

const PAGES_AND_TEXTS: [name: string, path: string, text: RegExp][] = [
  ['Home', '/', /wordcount/],
  ['Gallery', '/gallery', /OK/],
  ['Search', '/gallery?q=item', /OK/],
  ['Triage', '/triage', /Triage/],
  ['Scenarios', '/scenarios?q=wordcount', /wordcount/],
  ['Scenario', '/scenarios/wordcount', /hello world/],
  ['Suites', '/suites', /Suites/],
  ['Compose', '/compose', /Prove It/],
  ['Dashboard', '/admin', /Overview/],
  ['Docs', '/docs/scenarios', /fixtures/],
];

export const PAGES: Feature[] = PAGES_AND_TEXTS.map(([name, path, text]) => ({
  name: `${name} page`,
  async browser({ visit, says }, { server }) {
    await runBody(server);
    return () => visit(path).then(() => says(text));
  },
}));
