import { isFields, tagOf, type Fields, type Value } from '#core/value/value.ts';

/** One value inside a call's arguments. */
export interface Part {
  value: Value;
  /** As `visitParts` names it. */
  place: string;
  /** The arguments, with another value in this one's stead. */
  swap(other: Value): Value[];
}

/** The arguments and all that they hold, outermost first. The pairs of a Map, and other tags' contents, stay whole. */
export function partsOf(args: readonly Value[]): Part[] {
  const parts: Part[] = args.map((value, at) => ({
    value,
    place: String(at),
    swap: (other) => args.with(at, other),
  }));
  const addItems = (items: Value[], place: string, swap: (items: Value[]) => Value[]): void =>
    items.forEach((value, at) =>
      parts.push({ value, place: `${place}[]`, swap: (other) => swap(items.with(at, other)) }),
    );

  for (const { value, place, swap } of parts) {
    const [tag, content] = tagOf(value) ?? [];
    if (Array.isArray(value)) addItems(value, place, swap);
    else if (tag === '$map') {
      const pairs = content as Value[][];
      for (const [at, pair] of pairs.entries())
        addItems(pair, `${place}.$map[]`, (other) => swap({ $map: pairs.with(at, other) }));
    } else if (isFields(value) && (!tag || tag === '$set')) {
      for (const [key, item] of Object.entries(value as Fields))
        parts.push({
          value: item,
          place: `${place}.${key}`,
          swap: (other) => swap({ ...value, [key]: other }),
        });
    }
  }
  return parts;
}
