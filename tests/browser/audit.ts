import { expect, type Page, type TestInfo } from '@playwright/test';
import type Axe from 'axe-core';
import { readFileSync } from 'node:fs';

declare const axe: typeof Axe;

const AXE_SOURCE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

/** Axe is slow, so it sees each width and each scheme once. The other two views are only for looking at. */
const VIEWS = [
  { width: 390, height: 844, colorScheme: 'light', checked: false },
  { width: 390, height: 844, colorScheme: 'dark', checked: true },
  { width: 1440, height: 900, colorScheme: 'dark', checked: false },
  { width: 1440, height: 900, colorScheme: 'light', checked: true },
] as const;

/** Waits until the page's scripts have taken over, so that no click is lost. */
export const ready = (page: Page) => page.locator('body[data-ready]').waitFor({ state: 'attached' });

async function seriousViolations(page: Page): Promise<string[]> {
  if (await page.evaluate(() => typeof axe === 'undefined')) await page.evaluate(`${AXE_SOURCE};0`);
  return page.evaluate(async () => {
    const { violations } = await axe.run({ resultTypes: ['violations'], iframes: false, preload: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  });
}

/**
 * Fails on a page that scrolls sideways or has a serious accessibility violation.
 * With SCREENSHOTS=1 it also saves `name-WIDTH-SCHEME.png` for each view.
 */
export async function audit(page: Page, info: TestInfo, name: string) {
  const { SCREENSHOTS } = process.env;
  for (const { width, height, colorScheme, checked } of VIEWS) {
    if (!checked && !SCREENSHOTS) continue;
    const view = `${name}-${width}-${colorScheme}`;
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await expect
      .configure({ soft: true })
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), `${view} scrolls sideways`)
      .toBeLessThanOrEqual(width);
    if (SCREENSHOTS) await page.screenshot({ path: info.outputPath(`${view}.png`), fullPage: true });
    if (checked) expect.soft(await seriousViolations(page), view).toEqual([]);
  }
}
