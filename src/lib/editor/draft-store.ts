import { draftOf, type Draft } from './draft.ts';
import type { Basis } from './origin.ts';
import { newRow } from './rows.ts';

interface Stored {
  draft: Draft;
  basis: Basis;
}

// A draft is kept twice: for its own tab, and in the browser's list of every tab's draft, which outlives them.

const listed = (key: string): string[] => JSON.parse(localStorage.getItem(key) ?? '[]') as string[];

/** The browser's list without this tab's draft. */
function ofOtherTabs(key: string): string[] {
  const own = sessionStorage.getItem(key);
  return listed(key).filter((text) => text !== own);
}

/** This tab's draft, or else the one that any tab wrote last. */
export function loadDraft(key: string): Stored | null {
  try {
    const text = sessionStorage.getItem(key) ?? listed(key).at(-1);
    if (text === undefined) return null;
    const { draft, basis } = JSON.parse(text) as Stored;
    sessionStorage.setItem(key, text);
    return { draft: { ...draftOf(null), ...draft, rows: draft.rows.map((row) => newRow(row)) }, basis };
  } catch {
    return null;
  }
}

/** False when the browser has no room for it, or keeps nothing. */
export function storeDraft(key: string, stored: Stored): boolean {
  try {
    const text = JSON.stringify(stored);
    const others = ofOtherTabs(key);
    sessionStorage.setItem(key, text);
    localStorage.setItem(key, JSON.stringify([...others, text]));
    return true;
  } catch {
    return false;
  }
}

/** Leaves this tab's draft in the browser's list, where the tab will not overwrite it. True if a draft waits there. */
export function setDraftAside(key: string): boolean {
  try {
    sessionStorage.removeItem(key);
    return listed(key).length > 0;
  } catch {
    return false;
  }
}

export function forgetDraft(key: string): void {
  try {
    const others = ofOtherTabs(key);
    sessionStorage.removeItem(key);
    if (others.length > 0) localStorage.setItem(key, JSON.stringify(others));
    else localStorage.removeItem(key);
  } catch {
    // A browser that keeps nothing has nothing to forget.
  }
}
