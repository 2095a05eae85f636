import { Refusal } from './errors.ts';

/** A request's or a response's body, read no further than the limit. */
export async function readBytes({ body }: Request | Response, mostBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > mostBytes) throw new Refusal(`The body is over the limit of ${mostBytes} bytes.`, 413);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
