import type { z } from 'zod';
import { messageOf, Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import { validate } from '#core/validate.ts';

/** The body as text, read no further than the limit. */
export async function readText(request: Request): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.byteLength;
    if (bytes > LIMITS.requestBytes)
      throw new Refusal(`A request may hold ${LIMITS.requestBytes} bytes at most.`, 413);
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

export async function readJson<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await readText(request);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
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
