import { request } from '#client/http.ts';

export const STORES = '/api/admin/stores';

/** Sends each file that was picked as it is, and resolves to the replies. A refusal names its file. */
export async function upload<Reply>(
  input: HTMLInputElement,
  pathOf: (file: File) => string,
): Promise<Reply[]> {
  const files = [...(input.files ?? [])];
  // The same file can then be picked again.
  input.value = '';
  const replies: Reply[] = [];
  for (const file of files) {
    const withFile: typeof fetch = (url, init) => fetch(url, { ...init, body: file });
    const reply = await request<Reply>({ baseUrl: '', fetch: withFile }, 'PUT', STORES + pathOf(file)).catch(
      (cause) => {
        throw new Error(`${file.name}: ${cause.message}`, { cause });
      },
    );
    replies.push(reply);
  }
  return replies;
}
