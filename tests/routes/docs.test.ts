import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { marked } from 'marked';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SETTING_NAMES } from '#core/settings/settings.ts';
import { REASONS } from '#core/receipt/verdict.ts';
import { serve, type Molt } from '../support/molt.ts';

const PAGES = globSync('docs/*.md');
const MARKDOWN = ['README.md', 'CHANGELOG.md', ...PAGES];
const SOURCES = globSync([
  '{src,container,scripts,bin,bench}/**/*.{ts,js,svelte,html,Modelfile}',
  '*.ts',
  '.env.example',
]).filter((path) => statSync(path).isFile());

const read = (file: string) => readFileSync(file, 'utf8');
const addressOf = (page: string) => `/docs/${basename(page, '.md')}`;

let app: Molt;
/** Each page as a visitor gets it, by its file. */
const served = new Map<string, string>();

beforeAll(async () => {
  app = await serve();
  for (const page of PAGES) served.set(page, await (await fetch(app.url + addressOf(page))).text());
});
afterAll(() => app.stop());

const anchorsOf = (page: string) =>
  [...(served.get(page) ?? '').matchAll(/<h\d id="([^"]+)"/g)].map(([, anchor]) => anchor);

function linksOf(file: string) {
  const links: string[] = [];
  marked.walkTokens(marked.lexer(read(file)), (token) => {
    if (token.type === 'link' || token.type === 'image') links.push(token.href);
  });
  return links.filter((link) => !/^https?:/.test(link));
}

function expectToResolve(file: string, anchor: string | undefined, where: string) {
  expect.soft(existsSync(file), where).toBe(true);
  if (anchor) expect.soft(anchorsOf(file), where).toContain(anchor);
}

test.for(MARKDOWN)('%s has a title and text, and its links and anchors resolve', (file) => {
  expect(read(file)).toMatch(/^# .+\n[^]{200}/);
  for (const link of linksOf(file)) {
    const [path, anchor] = link.split('#');
    expectToResolve(path ? join(dirname(file), path) : file, anchor, link);
  }
});

test('every page and anchor that the source names exists', () => {
  const mentions = SOURCES.flatMap((file) =>
    [...read(file).matchAll(/(?:["'`]\/|[ (`])docs\/([a-z][a-z-]*)(?:\.md)?(?:#([\w-]+))?(?![\w/-])/g)].map(
      ([, slug, anchor]) => ({ file, slug, anchor }),
    ),
  );
  expect(mentions.map(({ slug }) => slug)).toContain('scenarios');
  for (const { file, slug, anchor } of mentions)
    expectToResolve(`docs/${slug}.md`, anchor, `${file}: ${slug}`);
});

test("the README and the app's index list every page", async () => {
  const index = await (await fetch(`${app.url}/docs`)).text();
  for (const page of PAGES) {
    expect(linksOf('README.md')).toContain(page);
    expect(index).toContain(`href="${addressOf(page)}"`);
  }
  expect((await fetch(`${app.url}/docs/nowhere`)).status).toBe(404);
});

test.for(PAGES)(
  'a visitor gets %s with distinct anchors, and with links and images that load',
  async (page) => {
    const anchors = anchorsOf(page);
    expect(anchors.length).toBeGreaterThan(1);
    expect(anchors).toEqual([...new Set(anchors)]);
    const article = /<article.*<\/article>/s.exec(served.get(page)!)![0];
    for (const [, address] of article.matchAll(/<a href="(\/[^"#]+)/g))
      expect(['/docs', ...PAGES.map(addressOf)]).toContain(address);
    for (const [, source] of article.matchAll(/<img src="([^"]*)"/g))
      expect((await fetch(new URL(source!, app.url))).headers.get('content-type')).toMatch(/^image/);
  },
);

test('the docs name every setting and every reason', () => {
  const docs = PAGES.map(read).join('\n');
  expect([...SETTING_NAMES, ...Object.keys(REASONS)].filter((name) => !docs.includes(`\`${name}\``))).toEqual(
    [],
  );
});
