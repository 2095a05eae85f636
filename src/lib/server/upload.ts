import { Refusal } from '#core/errors.ts';
import { readText } from './request.ts';

/** Guests read only text, so a file in another encoding would reach them damaged. */
export async function readUpload(request: Request): Promise<string> {
  const text = await readText(request);
  if (text.includes('\uFFFD') || text.includes('\0'))
    throw new Refusal('The file is not UTF-8 text. Save it as UTF-8, and load it again.');
  return text;
}
