name: etag
prompt: |
  Write the async function etag(body, options), which resolves to an HTTP entity tag for a string.
  The tag is the body's length in UTF-8 bytes as lower-case hex, a hyphen, and the first 8 bytes of
  the SHA-256 digest of those bytes as 16 lower-case hex digits, all inside double quotes.
  options is optional; with { weak: true } the tag has W/ before the opening quote.
  Reject with an error containing "must be a string" for any other body.
  Use the global crypto.subtle, and import nothing.
reference: |
  const hex = (byte: number): string => byte.toString(16).padStart(2, '0');

  export async function etag(body: string, options: { weak?: boolean } = {}): Promise<string> {
    if (typeof body !== 'string') throw new TypeError('body must be a string');
    const bytes = new TextEncoder().encode(body);
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
    const tag = `"${bytes.length.toString(16)}-${Array.from(digest.slice(0, 8), hex).join('')}"`;
    return options.weak ? `W/${tag}` : tag;
  }
fault: swapped-method
fixtures:
  - { args: ['abc'], expect: '"3-ba7816bf8f01cfea"' }
  - { args: [''], expect: '"0-e3b0c44298fc1c14"' }
  - { args: ['<h1>Hello, world</h1>', { weak: true }], expect: 'W/"15-ae4add827a2ce85b"' }
  - { args: ['café'], expect: '"5-850f7dc43910ff89"' }
  - { args: [404], throws: must be a string }
  - { args: ['body { margin: 0 }', { weak: false }], expect: '"12-997faceca2605a98"', hidden: true }
  - { args: ['日本語のページ'], expect: '"15-fdf9751752bd4897"', hidden: true }
  - { args: ['ok', { weak: true }], expect: 'W/"2-2689367b205c16ce"', hidden: true }
  - { args: [null], throws: must be a string, hidden: true }
