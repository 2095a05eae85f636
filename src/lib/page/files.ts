import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';

/** The chosen files. Clears the input, so that the same ones can be chosen again. */
export function takeFiles(input: HTMLInputElement): File[] {
  const files = [...(input.files ?? [])];
  input.value = '';
  return files;
}

export async function textOf(file: File): Promise<string> {
  if (file.size > LIMITS.requestBytes)
    throw new Refusal(`${file.name} is over the limit of ${LIMITS.requestBytes / 1e6} MB.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
