import { clip } from '#core/describe.ts';
import { messageOf } from '#core/errors.ts';
import { mutantsOf } from './mutate/index.ts';

/**
 * Why no fault can be injected into a source that runs, or null. The sandbox strips types without
 * checking them, so it runs some code that the mutator's stricter parser refuses.
 */
export function obstacleToEditing(source: string): string | null {
  try {
    mutantsOf(source);
    return null;
  } catch (error) {
    return `cannot be parsed for editing (${clip(messageOf(error), 200)})`;
  }
}
