import type { Page } from '@playwright/test';
import { request, type Connection } from '#client/http.ts';
import { Skip, type Bench } from '../support/bench.ts';

export interface Browser {
  page: Page;
  /** Resolves once the page's scripts have taken over. */
  visit(path: string): Promise<void>;
  /** Presses a button, and waits until the page says `outcome`. */
  press(button: string, outcome: RegExp): Promise<void>;
  says(text: RegExp): Promise<void>;
}

/** A signed-in Chromium. It looks at the page on every frame, where Playwright's locators would back off. */
export async function openBrowser(bench: Bench, server: Connection): Promise<Browser> {
  // Playwright is large, and the other benchmarks share this process.
  const [{ chromium }, { findBrowser }] = await Promise.all([
    import('@playwright/test'),
    import('../../scripts/browser.ts'),
  ]);
  const executablePath = findBrowser();
  if (!executablePath) throw new Skip('It needs Chromium. Install it, or set MOLT_BROWSER to its path.');
  const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
  bench.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto((await request<{ url: string }>(server, 'POST', '/api/sign-in-links', {})).url);

  async function says(text: RegExp): Promise<void> {
    await page
      .waitForFunction((pattern) => pattern.test(document.querySelector('main')?.textContent ?? ''), text)
      .catch((cause) => Promise.reject(new Error(`${page.url()} did not say ${text}.`, { cause })));
  }
  return {
    page,
    says,
    async visit(path) {
      await page.goto(server.baseUrl + path, { waitUntil: 'commit' });
      await page.waitForFunction(() => document.body?.hasAttribute('data-ready'));
    },
    async press(name, outcome) {
      await page.getByRole('button', { name, exact: true }).click();
      await says(outcome);
    },
  };
}

/** What a run's page says once it has this verdict. The verdict alone could be an earlier run's, in a list. */
export const endedAs = (verdict: string): RegExp => new RegExp(`^(?=[^]*${verdict})[^]*Open the receipt`);
