<script lang="ts">
  import { inert } from '#core/text/describe.ts';

  let { diff }: { diff: string } = $props();

  const MOST_LINES = 600;
  const OPEN_FILES = 8;
  const TONES: Record<string, string> = { '+': 'bg-good-soft', '-': 'bg-bad-soft', '@': 'text-muted' };

  const files = $derived(
    diff
      .split(/^diff --git /m)
      .slice(1)
      .map((part) => {
        const [header = '', ...lines] = part.replace(/\n$/, '').split('\n');
        const start = lines.findIndex((line) => line.startsWith('@@'));
        return {
          // The header names the file twice, as a/… and b/….
          path: header.slice(0, (header.length - 1) / 2).replace('a/', ''),
          status: /^(new|deleted) file/.exec(lines[0] ?? '')?.[1],
          lines: part.includes('\0') ? ['Binary file'] : lines.slice(Math.max(start, 0)),
        };
      }),
  );
</script>

{#each files as { path, status, lines }, index (index)}
  <details open={index < OPEN_FILES}>
    <summary class="hover:bg-sunken px-4 py-2 -outline-offset-2">
      <span class="mono font-medium">{inert(path)}</span>
      {#if status}<span class="tag">{status}</span>{/if}
    </summary>
    <div class="pb-2">
      {#each lines.slice(0, MOST_LINES) as line, at (at)}
        <div class={['mono px-4', TONES[line.charAt(0)]]}>{inert(line.replace(/\r$/, ''))}</div>
      {/each}
      {#if lines.length > MOST_LINES}<p class="hint px-4">And {lines.length - MOST_LINES} more lines.</p>{/if}
    </div>
  </details>
{/each}
