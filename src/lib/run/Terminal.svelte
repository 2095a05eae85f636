<script lang="ts">
  import { FitAddon } from '@xterm/addon-fit';
  import { Terminal } from '@xterm/xterm';
  import type { RunEvent } from '#core/receipt/events.ts';
  import { TerminalView } from '#core/text/terminal.ts';
  import '@xterm/xterm/css/xterm.css';

  /** `events` is always the start of the same run's log. */
  let { events }: { events: RunEvent[] } = $props();

  function show(element: HTMLElement): () => void {
    const terminal = new Terminal({
      disableStdin: true,
      convertEol: true,
      cursorInactiveStyle: 'none',
      fontSize: 13,
      lineHeight: 1.25,
      fontFamily: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace',
      scrollback: 20_000,
      minimumContrastRatio: 7,
      theme: { background: '#101214', red: '#fda4a4', green: '#6ee79a', yellow: '#fcd34d', cyan: '#5eead4' },
    });
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    // It takes no input. Shift with Page Up or Page Down scrolls, and other keys keep their usual meaning.
    terminal.attachCustomKeyEventHandler(({ shiftKey, key }) => shiftKey && key.startsWith('Page'));
    terminal.open(element);
    terminal.textarea?.setAttribute(
      'aria-label',
      'Terminal output. Shift with Page Up or Page Down scrolls.',
    );
    fit.fit();
    const observer = new ResizeObserver(() => element.clientWidth > 0 && fit.fit());
    observer.observe(element);

    let view = new TerminalView(true);
    let written = 0;
    $effect(() => {
      if (events.length < written) {
        // A reset in the stream itself, since earlier writes may still be waiting.
        terminal.write('\x1bc');
        view = new TerminalView(true);
        written = 0;
      }
      terminal.write(
        events
          .slice(written)
          .map((event) => view.render(event))
          .join(''),
      );
      written = events.length;
    });
    return () => {
      observer.disconnect();
      terminal.dispose();
    };
  }
</script>

<div class="h-full" {@attach show}></div>
