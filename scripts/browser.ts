import { chromium } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from '#local/paths.ts';
import { installAsRoot } from './apt.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function findBrowser(): string | undefined {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.MOLT_BROWSER || [chromium.executablePath(), ...onPath].find((path) => existsSync(path));
}

/** A Chromium for the tests: MOLT_BROWSER, one that is installed, the system's package, or Playwright's download. */
export function ensureBrowser(): string {
  const playwright = join(ROOT, 'node_modules', '.bin', 'playwright');
  if (!findBrowser()) installAsRoot(['chromium']);
  if (!findBrowser()) spawnSync(playwright, ['install', 'chromium'], { stdio: 'inherit' });
  const browser = findBrowser();
  if (!browser) throw new Error('The tests need Chromium. Install it, or set MOLT_BROWSER to its path.');
  return browser;
}
