import { clip, inert, plural, showFailure } from './describe.ts';
import { diffLines } from './diff.ts';
import type { RunEvent } from '../receipt/events.ts';
import { failuresOf } from '../receipt/heal-record.ts';
import { showDuration, showExit, showTally } from './figures.ts';
import { showCost, showTokens } from './usage.ts';
import type { Ending } from '../receipt/verdict.ts';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
type Style = keyof typeof STYLES;
const INDENT = '  ';
const PREVIEW_CHARS = 160;
const FAILURE_LINES = 12;

/** Turns a run's events into text for a terminal: the command line's, and the browser's. */
export class TerminalView {
  readonly #colour: boolean;
  #midLine = false;
  /** The run's latest usage, which is shown once, above its verdict. */
  #usage: string[] = [];

  constructor(colour: boolean) {
    this.#colour = colour;
  }

  render(event: RunEvent): string {
    if (event.type === 'text' || event.type === 'thinking')
      return this.#stream(event.text, event.type === 'thinking');
    const lines = this.#lines(event);
    if (lines.length === 0) return '';
    const text = `${this.#midLine ? '\n' : ''}${lines.join('\n')}\n`;
    this.#midLine = false;
    return text;
  }

  diff(before: string, after: string): string[] {
    return diffLines(before, after, 1).map(({ change, line, text }) => {
      const number = String(line).padStart(4);
      if (change === 'gap') return this.paint('dim', '   ⋮');
      if (change === 'same') return this.paint('dim', `${number}   ${text}`);
      return change === 'added'
        ? this.paint('green', `${number} + ${text}`)
        : this.paint('red', `${number} - ${text}`);
    });
  }

  verdict({ verdict, reason, message }: Ending): string {
    const style = verdict === 'ERROR' ? 'yellow' : reason ? 'red' : 'green';
    return `${this.paint(style, reason ? `${verdict} (${reason})` : verdict)}  ${inert(message)}`;
  }

  paint(style: Style, text: string): string {
    return this.#colour ? `\x1b[${STYLES[style]}m${inert(text)}\x1b[0m` : inert(text);
  }

  /** A bar marks each line of the agent's words, so that they cannot pass for the referee's. */
  #stream(text: string, thinking: boolean): string {
    let output = '';
    for (const piece of text.split(/(?<=\n)/)) {
      if (!this.#midLine) output += this.paint('dim', `${INDENT}│ `);
      output += thinking ? this.paint('dim', piece) : inert(piece);
      this.#midLine = !piece.endsWith('\n');
    }
    return output;
  }

  #lines(event: RunEvent): string[] {
    const preview = (text: string): string => clip(text.replace(/\s+/g, ' ').trim(), PREVIEW_CHARS);
    switch (event.type) {
      case 'started': {
        const seed = event.kind === 'heal' ? ` · seed ${event.seed}` : '';
        return [`${this.paint('bold', event.title)}  ${inert(`agent: ${event.agent.label}${seed}`)}`];
      }
      case 'phase':
        if (event.status === 'started') return [this.paint('cyan', `▸ ${event.phase}`)];
        if (event.status !== 'skipped') return [];
        return [
          this.paint(
            'dim',
            `${INDENT}skipped${event.phase === 'build' ? ': starting from the reference' : ''}`,
          ),
        ];
      case 'fault': {
        const { kind, line, description } = event.fault;
        return [
          INDENT + inert(`${kind}, line ${line}: ${preview(description)}`),
          ...this.diff(event.before, event.after),
        ];
      }
      case 'check': {
        const { check, exportName } = event;
        const [failure] = failuresOf(check);
        const attempt = check.attempt ? `attempt ${check.attempt}: ` : '';
        return [
          INDENT +
            this.paint(check.ok ? 'green' : 'red', `${check.ok ? '✓' : '✗'} ${attempt}${showTally(check)}`),
          ...(failure
            ? [
                INDENT.repeat(2) +
                  inert(showFailure(exportName, failure, PREVIEW_CHARS).replaceAll('\n', ' ')),
              ]
            : []),
        ];
      }
      case 'repo':
        return [INDENT + inert(`${event.repo.dir}: ${event.text.replaceAll('\n', ' ')}`)];
      case 'command_started':
        return [`${INDENT}$ ${this.paint('bold', preview(event.command))}`];
      case 'command': {
        const { purpose, exitCode, ms, output } = event.command;
        const summary = `${purpose} ${showExit(exitCode)} (${showDuration(ms)})`;
        if (exitCode === 0) return [this.paint('green', `${INDENT}✓ ${summary}`)];
        const last = output.trim() ? output.trimEnd().split('\n').slice(-FAILURE_LINES) : [];
        return [
          ...last.map((line) => this.paint('dim', `${INDENT}│ ${clip(line, PREVIEW_CHARS)}`)),
          this.paint('red', `${INDENT}✗ ${summary}`),
        ];
      }
      case 'next':
        return [this.paint('yellow', `${INDENT}Queued as ${event.next.id}: a ${event.next.relation}.`)];
      case 'prompt':
        return [
          this.paint('dim', `${INDENT}prompt sent to the agent (${plural(event.text.length, 'character')})`),
        ];
      case 'tool_call':
        return [
          `${INDENT}→ ${this.paint('bold', preview(event.name))} ${this.paint('dim', preview(event.input))}`,
        ];
      case 'tool_result':
        return [this.paint(event.ok ? 'dim' : 'yellow', `${INDENT}← ${preview(event.text)}`)];
      case 'note':
        return [this.paint('yellow', INDENT + event.text)];
      case 'usage':
        this.#usage = [
          this.paint('dim', `Tokens: ${showTokens(event.usage)}. Cost: ${showCost(event.usage)}.`),
        ];
        return [];
      case 'verdict':
        return ['', ...this.#usage.splice(0), this.verdict(event)];
      default:
        return [];
    }
  }
}
