import { followRun } from '#client/runs.ts';
import type { Receipt } from '#core/receipt/receipt.ts';
import type { TerminalView } from '#core/text/terminal.ts';
import { pointTo, type Server } from './connect.ts';
import { cancelOnInterrupt } from './interrupt.ts';
import { viewFor } from './output.ts';

/** Shows a run as it happens. With `--json` it does so on standard error, which leaves the output one document. */
export class RunPrinter {
  readonly view: TerminalView;
  readonly #server: Server;
  readonly #stream: NodeJS.WriteStream;

  constructor(server: Server, json = false) {
    this.#server = server;
    this.#stream = json ? process.stderr : process.stdout;
    this.view = viewFor(this.#stream);
  }

  /** Ctrl-C cancels the run. */
  follow(id: string): Promise<Receipt> {
    cancelOnInterrupt(this.#server, `/api/runs/${id}/cancel`);
    return followRun(this.#server, id, (event) => this.#stream.write(this.view.render(event)));
  }

  paragraph(...lines: string[]): void {
    this.#stream.write(`\n${lines.join('\n')}\n`);
  }

  /** Where the receipt is, starting with any copies on disk. */
  receipt(id: string, files: string[] = []): void {
    const places = [...files, ...pointTo(this.#server, `/receipts/${id}`, id)];
    this.paragraph('Receipt:', ...places.map((place) => `  ${place}`));
  }
}
