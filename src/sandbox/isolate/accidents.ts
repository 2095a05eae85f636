// The engine makes its errors without the global constructors, which tells them from those that code makes.

const KINDS = [TypeError, ReferenceError, RangeError, SyntaxError];
const deliberate = new WeakSet<object>();

export function markDeliberateErrors(): void {
  const mark = (error: object): object => (deliberate.add(error), error);
  for (const kind of KINDS) {
    const marking = new Proxy(kind, {
      construct: (target, args, newTarget) => mark(Reflect.construct(target, args, newTarget)),
      apply: (target, _, args) => mark(Reflect.construct(target, args)),
    });
    kind.prototype.constructor = marking;
    Object.assign(globalThis, { [kind.name]: marking });
  }
}

export function isAccident(error: unknown): boolean {
  return KINDS.some((kind) => error instanceof kind) && !deliberate.has(error as object);
}
