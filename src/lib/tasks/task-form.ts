import type { ContenderChoice } from '#core/api/contenders.ts';
import type { TaskConfig } from '#tasks/config.ts';

const COMMANDS = ['setup', 'verify'];
const LISTS = ['repos', 'protect', 'allow'];
const COMMA_LISTS = ['labels', 'reviewers'];

const split = (text: string, separator: RegExp): string[] =>
  text.split(separator).flatMap((item) => item.trim() || []);

function dataUri(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

function valueOf(name: string, text: string): unknown {
  if (LISTS.includes(name)) return split(text, /\n/);
  if (COMMA_LISTS.includes(name)) return split(text, /,/);
  // As in a config file. The shell's `false` could only fail.
  if (COMMANDS.includes(name) && text.trim().toLowerCase() === 'false') return false;
  return name === 'attempts' ? Number(text) : text;
}

/** What a field of the form holds for a task that is opened again. */
export function fieldText(config: TaskConfig | null, name: keyof TaskConfig): string {
  const value = config?.[name] ?? '';
  return Array.isArray(value) ? value.join(COMMA_LISTS.includes(name) ? ', ' : '\n') : String(value);
}

/** The run config that the New task form holds, with `kept` for what it cannot. An empty field is left to its default. */
export async function configOf(
  form: HTMLFormElement,
  kept: ContenderChoice & Partial<Pick<TaskConfig, 'images' | 'requiresNonDefaultBranch'>>,
): Promise<object> {
  const fields = new FormData(form);
  const files = fields.getAll('images').filter((file): file is File => file instanceof File && file.size > 0);
  const texts = [...fields].flatMap(([name, value]) =>
    typeof value === 'string' && value.trim() ? [[name, valueOf(name, value)]] : [],
  );
  const images = [...(kept.images ?? []), ...(await Promise.all(files.map(dataUri)))];
  return { ...kept, ...Object.fromEntries(texts), images };
}
