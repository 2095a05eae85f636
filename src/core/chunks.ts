/** At three bytes a character at most, this fits the 2 MB row of D1 and of a Durable Object. */
const CHUNK_CHARS = 500_000;

/** Splits text for storage, never inside a surrogate pair. */
export function chunksOf(text: string): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = start + CHUNK_CHARS + ((text.codePointAt(start + CHUNK_CHARS - 1) ?? 0) > 0xffff ? 1 : 0);
    chunks.push(text.slice(start, end));
    start = end;
  }
  return chunks;
}
