import { clip } from '#core/text/describe.ts';
import { messageOf } from '#core/errors.ts';
import { showCount } from '#core/text/figures.ts';
import { parseModule, walk } from '#sandbox/syntax.ts';
import { eachMutantOf } from './mutate/index.ts';

/**
 * Why no fault can be injected into a source that runs, or null. The sandbox strips types without
 * checking them, so it runs some code that the mutator's stricter parser refuses.
 */
export function obstacleToEditing(source: string, mostNodes = Infinity): string | null {
  try {
    let nodes = 0;
    walk(parseModule(source, { typescript: true }), () => ++nodes <= mostNodes);
    if (nodes > mostNodes) return `is too large to edit, with over ${showCount(mostNodes)} syntax nodes`;
    // Deep nesting may overflow the stack only here.
    eachMutantOf(source).forEach(() => {});
    return null;
  } catch (error) {
    return `cannot be parsed for editing (${clip(messageOf(error), 200)})`;
  }
}
