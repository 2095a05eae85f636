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
  return name === 'attempts' ? Number(text) : text;
}

/** The run config that the New task form holds. An empty field is left to its default. */
export async function configOf(form: HTMLFormElement): Promise<object> {
  const fields = new FormData(form);
  const files = fields.getAll('images').filter((file): file is File => file instanceof File && file.size > 0);
  const texts = [...fields].flatMap(([name, value]) =>
    typeof value === 'string' && value.trim() ? [[name, valueOf(name, value)]] : [],
  );
  return { ...Object.fromEntries(texts), images: await Promise.all(files.map(dataUri)) };
}
