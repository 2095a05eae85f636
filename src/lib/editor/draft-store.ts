import type { Draft } from './draft.ts';
import type { Basis } from './origin.ts';
import { newRow } from './rows.ts';

interface Stored {
  draft: Draft;
  basis: Basis;
}

// A draft is kept twice: for its own tab, which no other can overwrite, and for the browser, which outlives the tab.

export function loadDraft(key: string): Stored | null {
  try {
    const text = sessionStorage.getItem(key) ?? localStorage.getItem(key);
    if (text === null) return null;
    const { draft, basis } = JSON.parse(text) as Stored;
    sessionStorage.setItem(key, text);
    return { draft: { ...draft, rows: draft.rows.map((row) => newRow(row)) }, basis };
  } catch {
    return null;
  }
}

/** False when the browser has no room for it, or keeps nothing. */
export function storeDraft(key: string, stored: Stored): boolean {
  try {
    const text = JSON.stringify(stored);
    sessionStorage.setItem(key, text);
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

/** Leaves the browser's copy if another tab wrote it. */
export function forgetDraft(key: string): void {
  try {
    if (localStorage.getItem(key) === sessionStorage.getItem(key)) localStorage.removeItem(key);
    sessionStorage.removeItem(key);
  } catch {
    // A browser that keeps nothing has nothing to forget.
  }
}
