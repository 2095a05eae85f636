// A server with no parser for a model's reasoning leaves it in the reply's text. Some chat templates
// write the opening tag themselves, so a reply may hold only the closing one.

/** A tag that follows code on its line, as in a string that the model is writing, is not the model's own. */
const OPENING = /(?:^|[.!?:]\s)[ \t]*<think(?:ing)?>/m;
const CLOSING = /(?<!['"`\\])<\/think(?:ing)?>(?!['"\\]|`(?!``))/g;

/** Where the answer lies: after all reasoning that ended, and before any that never did. */
export function answerSpan(text: string): [from: number, to: number] {
  const closing = Array.from(text.matchAll(CLOSING)).at(-1);
  const from = closing ? closing.index + closing[0].length : 0;
  const opening = OPENING.exec(text.slice(from));
  return [from, opening ? from + opening.index + opening[0].indexOf('<') : text.length];
}

export function withoutThinking(text: string): string {
  return text.slice(...answerSpan(text)).trim();
}
