import { tick } from 'svelte';

/** Moves the focus once the page has changed, for a control that removes or moves itself, or adds another. */
export async function focusIn(parent: Element, selector: string): Promise<void> {
  await tick();
  parent.querySelector<HTMLElement>(selector)?.focus();
}

/** A key handler for Ctrl, or ⌘, with each of the keys in `acts`. */
export function shortcuts(acts: Record<string, () => unknown>): (event: KeyboardEvent) => void {
  return (event) => {
    const act = (event.ctrlKey || event.metaKey) && acts[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  };
}
