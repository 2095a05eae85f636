import type * as z from 'zod';
import { readBytes } from '#core/body.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { validate } from '#core/validate.ts';

/** Without a byte order mark. */
export async function readText(request: Request): Promise<string> {
  return new TextDecoder().decode(await readBytes(request, LIMITS.requestBytes));
}

export async function readJson<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
  parse: (text: string) => unknown = JSON.parse,
): Promise<z.output<Schema>> {
  const text = await readText(request);
  let body: unknown;
  try {
    body = parse(text);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`The request's body is not JSON: ${messageOf(error)}`);
  }
  return validate('The request', schema, body);
}

/** An empty parameter counts as left out. */
export function readQuery<Schema extends z.ZodType>({ searchParams }: URL, schema: Schema): z.output<Schema> {
  return validate(
    'The query',
    schema,
    Object.fromEntries([...searchParams].filter(([, value]) => value !== '')),
  );
}

export function asksToWait({ searchParams }: URL): boolean {
  return ['1', 'true'].includes(searchParams.get('wait') ?? '');
}
