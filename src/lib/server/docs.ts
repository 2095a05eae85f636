import { Marked, type Tokens } from 'marked';
import { Refusal } from '#core/errors.ts';
import { highlight } from '#lib/components/highlight.ts';

const PAGES = import.meta.glob<string>('/docs/*.md', { query: '?raw', import: 'default', eager: true });
const IMAGES = import.meta.glob<string>('/docs/images/*', { query: '?url', import: 'default', eager: true });

/** The pages, in the order of the README's table. */
const SLUGS = [
  'scenarios',
  'verdicts',
  'agents',
  'models',
  'suites',
  'code-runs',
  'repository-tasks',
  'api',
  'operating',
  'security',
  'architecture',
  'performance',
];

export interface DocPage {
  slug: string;
  title: string;
  sections: { title: string; anchor: string }[];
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

/** The same anchors as on GitHub, so that one link works in both places. */
const anchorOf = (heading: string): string =>
  plain(heading)
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function markdownOf(slug: string): string {
  const markdown = PAGES[`/docs/${slug}.md`];
  if (markdown === undefined) throw new Refusal('The docs have no such page.', 404);
  return markdown;
}

export function docPages(): DocPage[] {
  return SLUGS.map((slug) => {
    const markdown = markdownOf(slug);
    const sections = [...markdown.matchAll(/^## (.+)/gm)].map(([, heading = '']) => ({
      title: plain(heading),
      anchor: anchorOf(heading),
    }));
    return { slug, title: titleOf(markdown), sections };
  });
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
  const markdown = markdownOf(slug);
  const marked = new Marked({
    renderer: {
      code: codeHtml,
      html: ({ text }) => (text.startsWith('<!--') ? '' : escapeHtml(text)),
      heading({ tokens, text, depth }) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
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
