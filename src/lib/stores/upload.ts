import { request } from '#client/http.ts';
import { explain, HERE } from '#lib/page/api.ts';
import { takeFiles } from '#lib/page/files.ts';

export const STORES = '/api/admin/stores';

/** Sends each file that was picked as it is, and resolves to the replies. A refusal names its file. */
export async function upload<Reply>(
  input: HTMLInputElement,
  pathOf: (file: File) => string,
): Promise<Reply[]> {
  const replies: Reply[] = [];
  for (const file of takeFiles(input)) {
    const withFile: typeof fetch = (url, init) => fetch(url, { ...init, body: file });
    const reply = await request<Reply>({ ...HERE, fetch: withFile }, 'PUT', STORES + pathOf(file)).catch(
      (cause) => {
        throw new Error(`${file.name}: ${explain(cause)}`, { cause });
      },
    );
    replies.push(reply);
  }
  return replies;
}
