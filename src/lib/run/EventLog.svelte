<script lang="ts">
  import { inert } from '#core/text/describe.ts';
  import { transcriptOf, type RunEvent } from '#core/receipt/events.ts';
  import { failuresOf } from '#core/receipt/heal-record.ts';
  import { showTally } from '#core/text/figures.ts';
  import { TerminalView } from '#core/text/terminal.ts';
  import { showCost, showTokens } from '#core/text/usage.ts';
  import FailingCase from '#lib/receipt/FailingCase.svelte';
  import { speakerOf } from '#lib/receipt/speaker.ts';
  import TranscriptText from '#lib/receipt/TranscriptText.svelte';

  let { events }: { events: RunEvent[] } = $props();

  /** The pieces of one reply make one row. */
  const rows = $derived.by(() => {
    const groups: [RunEvent, ...RunEvent[]][] = [];
    for (const event of events) {
      const last = groups.at(-1);
      if (last?.[0].type === event.type && (event.type === 'text' || event.type === 'thinking'))
        last.push(event);
      else groups.push([event]);
    }
    return groups.map((group) => ({ event: group[0], entry: transcriptOf(group)[0] }));
  });

  function describe(event: RunEvent): string {
    if (event.type === 'phase') return `${event.phase} ${event.status === 'passed' ? 'done' : event.status}`;
    if (event.type === 'usage') return `${showTokens(event.usage)}; cost ${showCost(event.usage)}`;
    if (event.type === 'check') return `${event.check.phase}: ${showTally(event.check)}`;
    if (event.type === 'fault')
      return inert(`${event.fault.kind}, line ${event.fault.line}: ${event.fault.description}`);
    return new TerminalView(false).render(event).trim();
  }
</script>

<ol class="divide-line divide-y text-sm" aria-label="Events">
  {#each rows as { event, entry } (event.seq)}
    <li class="flex items-baseline gap-3 px-3 py-1.5">
      <span class="text-muted w-12 shrink-0 text-right text-xs tabular-nums">
        {((event.at - (events[0]?.at ?? 0)) / 1000).toFixed(1)} s
      </span>
      <div class="min-w-0 flex-1">
        {#if entry}
          <details open={entry.type === 'text'}>
            <summary class="font-medium">{speakerOf(entry)}</summary>
            <TranscriptText {entry} />
          </details>
        {:else}
          <p class="wrap-anywhere whitespace-pre-wrap">
            <span class="tag mr-2">{event.type}</span>{describe(event)}
          </p>
          {#if event.type === 'check'}
            {const [failure] = $derived(failuresOf(event.check))}
            {#if failure}<FailingCase name={event.exportName} {failure} />{/if}
          {/if}
        {/if}
      </div>
    </li>
  {/each}
</ol>
