import { Refusal } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';

/** The text of the chosen file. Clears the input, so that the same file can be chosen again. */
export async function takeFile(input: HTMLInputElement): Promise<{ name: string; text: string } | null> {
  const file = input.files?.[0];
  input.value = '';
  if (!file) return null;
  if (file.size > LIMITS.requestBytes)
    throw new Refusal(`${file.name} is over the limit of ${LIMITS.requestBytes / 1e6} MB.`);
  return { name: file.name, text: await file.text() };
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
