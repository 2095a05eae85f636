import { expect, test as base, type BrowserContext, type Page } from '@playwright/test';
import { forbidPointer } from './keyboard.ts';

/** Fails a test on any uncaught error in its pages. `visitor` is a second person, with no cookies. */
export const test = base.extend<{ visitor: Page }>({
  context: ({ context }, use) => withoutErrors(context, () => use(context)),
  async visitor({ browser }, use) {
    const context = await browser.newContext();
    await withoutErrors(context, async () => use(await context.newPage()));
    await context.close();
  },
});

/** For journeys by keyboard alone. */
export const keyboardTest = test.extend({
  context: async ({ context }, use) => (await forbidPointer(context), use(context)),
});

async function withoutErrors(context: BrowserContext, work: () => Promise<void>): Promise<void> {
  const errors: string[] = [];
  context.on('weberror', (error) => errors.push(error.error().message));
  await work();
  expect(errors).toEqual([]);
}
