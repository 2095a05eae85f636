import { expect, test } from 'vitest';
import type { RunEvent } from '#core/receipt/events.ts';
import { TerminalView } from '#core/text/terminal.ts';

const render = (...events: object[]) => {
  const view = new TerminalView(false);
  return events.map((event) => view.render({ seq: 1, at: 0, ...event } as RunEvent)).join('');
};

test("a model's text cannot drive the terminal", () => {
  const text = 'a\x1b[2J\x9b1m\rb\u202e';
  const output = render(
    { type: 'text', text },
    { type: 'tool_call', name: text, input: text },
    { type: 'verdict', verdict: 'FAILED', reason: 'gave_up', message: text },
  );
  expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(output).toContain('a\\u{1b}[2J');
});

test("a model's text cannot pass for the referee's", () => {
  expect(
    render(
      { type: 'text', text: 'done\nHEA' },
      { type: 'text', text: 'LED' },
      { type: 'phase', phase: 'accept', status: 'started' },
    ),
  ).toBe('  │ done\n  │ HEALED\n▸ accept\n');
});
