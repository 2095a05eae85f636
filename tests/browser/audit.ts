import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, type TestInfo } from '@playwright/test';

const VIEWS = [
  { width: 390, height: 844, colorScheme: 'light', axe: false },
  { width: 390, height: 844, colorScheme: 'dark', axe: true },
  { width: 1440, height: 900, colorScheme: 'dark', axe: false },
  { width: 1440, height: 900, colorScheme: 'light', axe: true },
] as const;

/** Waits until the page's scripts have taken over, so that no click is lost. */
export const ready = (page: Page) => page.locator('body[data-ready]').waitFor({ state: 'attached' });

/**
 * Saves `name-WIDTH-SCHEME.png` for each view, and fails on a page that scrolls sideways or has a
 * serious accessibility violation. Axe is slow, so it sees each width and each scheme once.
 */
export async function audit(page: Page, info: TestInfo, name: string) {
  for (const { width, height, colorScheme, axe } of VIEWS) {
    const view = `${name}-${width}-${colorScheme}`;
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await expect
      .configure({ soft: true })
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), {
        message: `${view} scrolls sideways`,
        timeout: 5_000,
      })
      .toBeLessThanOrEqual(width);
    await page.screenshot({ path: info.outputPath(`${view}.png`), fullPage: true });
    if (!axe) continue;
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
      );
    expect.soft(serious, view).toEqual([]);
  }
}
