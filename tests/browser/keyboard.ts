import { expect, type BrowserContext, type Locator } from '@playwright/test';

/** Makes any use of a pointer an uncaught error, which fails the test. */
export async function forbidPointer(context: BrowserContext) {
  await context.addInitScript(() =>
    addEventListener('pointerdown', ({ target }) => {
      throw new Error(`A pointer was used on ${(target as Element).outerHTML}`);
    }),
  );
}

/** Steps off a control and back, which shows that Tab stops there and does not get stuck. */
async function reach(control: Locator) {
  const { keyboard } = control.page();
  async function stopsThere() {
    const handle = await control.evaluateHandle((element) => (element.focus(), element));
    await keyboard.press('Shift+Tab');
    await keyboard.press('Tab');
    return handle.evaluate((element) => element.matches(':focus:not([aria-disabled=true])'));
  }
  await expect.poll(stopsThere, { message: `Tab must stop at ${control}`, intervals: [50] }).toBe(true);
  return keyboard;
}

export async function press(control: Locator, key = 'Enter') {
  await (await reach(control)).press(key);
}

/** Types over what a field holds. */
export async function enter(field: Locator, text: string) {
  const keyboard = await reach(field);
  await keyboard.press('ControlOrMeta+a');
  await keyboard.insertText(text);
}

/** Picks an option of a `select` by typing the start of its label. */
export async function choose(select: Locator, label: string) {
  await (await reach(select)).type(label);
}

/** Tab stops at the checked one of a group of radio buttons, and the arrows go on from there. */
export async function pick(radio: Locator) {
  const group = radio.page().locator('fieldset', { has: radio });
  const keyboard = await reach(group.getByRole('radio', { checked: true }));
  for (let left = await group.getByRole('radio').count(); left > 0 && !(await radio.isChecked()); left--)
    await keyboard.press('ArrowDown');
  await expect(radio).toBeChecked();
}

export async function attach(input: Locator, files: Record<string, string | object>) {
  const [chooser] = await Promise.all([input.page().waitForEvent('filechooser'), press(input, 'Space')]);
  await chooser.setFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
    })),
  );
}
