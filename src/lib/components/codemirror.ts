import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { yaml } from '@codemirror/lang-yaml';
import { bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import type { Extension, Line } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

/** `javascript` and `typescript` are the same. */
export type EditorLanguage = 'javascript' | 'typescript' | 'json' | 'yaml' | 'text';

/** A note in the gutter. */
export interface Mark {
  line: number;
  severity: 'error' | 'warning';
  message: string;
}

const LANGUAGES: Record<EditorLanguage, () => Extension> = {
  javascript: () => javascript({ typescript: true }),
  typescript: () => javascript({ typescript: true }),
  json: () => javascript(),
  yaml: () => yaml(),
  text: () => [],
};

const theme = EditorView.theme({
  '&': { fontSize: '13px', minHeight: 'inherit', maxHeight: 'inherit' },
  '&.cm-focused': { outline: '2px solid var(--color-accent)', outlineOffset: '-2px' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '20px', flexGrow: 1, overflow: 'auto' },
  '.cm-content': { padding: '8px 0', caretColor: 'var(--color-ink) !important' },
  // Typing over a selection makes Chromium copy its first token's colour onto the line.
  '.cm-line': { color: 'inherit !important' },
  '.cm-gutters': {
    background: 'none !important',
    color: 'var(--color-muted) !important',
    border: 'none !important',
  },
  '.cm-placeholder': { color: 'var(--color-muted)', fontStyle: 'italic', opacity: 0.85 },
  '.cm-tooltip, .cm-panels': {
    background: 'var(--color-panel) !important',
    color: 'var(--color-ink) !important',
    border: '1px solid var(--color-line) !important',
  },
  '.cm-lint-marker': { width: '0.8em', height: '0.8em', marginTop: '1px' },
  '.cm-lintRange-warning': { backgroundImage: 'none', backgroundColor: 'var(--color-warn-soft)' },
});

interface Options {
  parent: HTMLElement;
  value: string;
  language: EditorLanguage;
  label: string;
  hint: string;
  onChange(value: string): void;
}

export interface Editor {
  setValue(value: string): void;
  setMarks(marks: Mark[]): void;
  goToLine(line: number): void;
  destroy(): void;
}

/** Tab is left to move the focus, so that the keyboard is never trapped. */
export function createEditor({ parent, value, language, label, hint, onChange }: Options): Editor {
  let current = value;
  const view = new EditorView({
    parent,
    doc: value,
    extensions: [
      lineNumbers(),
      lintGutter(),
      highlightSpecialChars(),
      history(),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      keymap.of([
        // Pages use it to run.
        { key: 'Mod-Enter', run: () => true },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      LANGUAGES[language](),
      hint ? placeholder(hint) : [],
      theme,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged && !transactions.some((change) => change.isUserEvent('set')))
          onChange((current = state.doc.toString()));
      }),
    ],
  });
  const lineAt = (line: number): Line =>
    view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines)));

  return {
    setValue(insert) {
      if (insert === current) return;
      current = insert;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: 'set' });
    },
    setMarks(marks) {
      const diagnostics = marks.map(({ line, ...mark }) => {
        const { from, to, text } = lineAt(line);
        return { ...mark, from: from + Math.max(0, text.search(/\S/)), to };
      });
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goToLine(line) {
      view.dispatch({ selection: { anchor: lineAt(line).to }, scrollIntoView: true });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
