<script lang="ts">
  import { FitAddon } from '@xterm/addon-fit';
  import { Terminal } from '@xterm/xterm';
  import '@xterm/xterm/css/xterm.css';
  import type { RunEvent } from '#core/events.ts';
  import { TerminalView } from '#core/terminal.ts';

  /** `events` only ever grows. */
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
    // It takes no input, so every key keeps its usual meaning.
    terminal.attachCustomKeyEventHandler(() => false);
    terminal.open(element);
    fit.fit();
    const observer = new ResizeObserver(() => fit.fit());
    observer.observe(element);

    const view = new TerminalView(true);
    let written = 0;
    $effect(() => {
      for (const event of events.slice(written)) terminal.write(view.render(event));
      written = events.length;
    });
    return () => {
      observer.disconnect();
      terminal.dispose();
    };
  }
</script>

<div class="h-full" {@attach show}></div>
