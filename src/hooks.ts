import type { Transport } from '@sveltejs/kit/hooks';
import { isFields } from '#core/value/value.ts';

/** A page's data may hold any value of a user's, and SvelteKit refuses to send a `__proto__` key. */
export const transport: Transport = {
  ProtoKeyed: {
    encode: (value: unknown) => isFields(value) && Object.hasOwn(value, '__proto__') && Object.entries(value),
    decode: (entries: [string, unknown][]) => Object.fromEntries(entries),
  },
};
