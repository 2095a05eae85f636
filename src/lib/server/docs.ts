import { Marked, type Tokens } from 'marked';
import { Refusal } from '#core/errors.ts';
import { highlight } from '#lib/components/highlight.ts';

const PAGES = import.meta.glob<string>('/docs/*.md', { query: '?raw', import: 'default', eager: true });
const IMAGES = import.meta.glob<string>('/docs/images/*', { query: '?url', import: 'default', eager: true });

/** Where a new reader starts. The other pages follow by title. */
const FIRST = [
  'web-app',
  'scenarios',
  'editor',
  'fixture-files',
  'verdicts',
  'faults',
  'models',
  'cli',
  'api',
];

export interface DocPage {
  slug: string;
  title: string;
  summary: string;
}

export interface Doc {
  title: string;
  html: string;
}

const escapeHtml = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const plain = (markdown: string): string =>
  markdown.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/[`*]/g, '');

const titleOf = (markdown: string): string => plain(/^# (.+)/m.exec(markdown)?.[1] ?? '');

/** A page's sections, or its first sentence if it has few. */
function summaryOf(markdown: string): string {
  const sections = [...markdown.matchAll(/^## (.+)/gm)].map(([, heading]) => heading);
  return plain(
    sections.length > 1 ? sections.join(' · ') : (/^\w.+?(?:\.(?= )|$)/m.exec(markdown)?.[0] ?? ''),
  );
}

export function docPages(): DocPage[] {
  const rank = ({ slug }: DocPage): number => (FIRST.includes(slug) ? FIRST.indexOf(slug) : FIRST.length);
  return Object.entries(PAGES)
    .map(([path, markdown]) => ({
      slug: path.slice('/docs/'.length, -'.md'.length),
      title: titleOf(markdown),
      summary: summaryOf(markdown),
    }))
    .sort((a, b) => rank(a) - rank(b) || a.title.localeCompare(b.title));
}

/** Where a link in a page leads here. Null for a file of the repository, which is not served. */
function addressOf(href: string): string | null {
  if (/^(https?:|mailto:|#)/.test(href)) return href;
  const { pathname, hash } = new URL(href, 'file:///docs/');
  if (pathname in PAGES) return pathname.slice(0, -'.md'.length) + hash;
  return pathname === '/README.md' ? '/docs' : (IMAGES[pathname] ?? null);
}

function codeHtml({ text, lang = '' }: Tokens.Code): string {
  const language = /^(js|ts|javascript|typescript)$/.test(lang)
    ? 'javascript'
    : lang === 'json'
      ? 'json'
      : 'text';
  const lines = highlight(text, language).map((tokens) =>
    tokens.map(({ text, classes }) => `<span class="${classes}">${escapeHtml(text)}</span>`).join(''),
  );
  return `<pre tabindex="0"><code>${lines.join('\n')}</code></pre>`;
}

export function renderDoc(slug: string): Doc {
  const markdown = PAGES[`/docs/${slug}.md`];
  if (markdown === undefined) throw new Refusal('The docs have no such page.', 404);
  const marked = new Marked({
    renderer: {
      code: codeHtml,
      html: ({ text }) => (text.startsWith('<!--') ? '' : escapeHtml(text)),
      // The same anchors as on GitHub, so that one link works in both places.
      heading({ tokens, text, depth }) {
        const id = plain(text)
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, '')
          .replaceAll(' ', '-');
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [address, text] = [addressOf(href), this.parser.parseInline(tokens)];
        return address ? `<a href="${escapeHtml(address)}">${text}</a>` : text;
      },
      image: ({ href, text }) => `<img src="${escapeHtml(addressOf(href) ?? '')}" alt="${escapeHtml(text)}">`,
    },
  });
  const html = marked.parse(markdown, { async: false }).replaceAll('<table>', '<table tabindex="0">');
  return { title: titleOf(markdown), html };
}
