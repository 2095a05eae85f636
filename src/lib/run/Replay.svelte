<script lang="ts">
  import { onMount } from 'svelte';
  import { Feed } from './feed.svelte.ts';
  import RunView from './RunView.svelte';

  let { id }: { id: string } = $props();

  /** Events keep their own pace within these pauses, so that a replay neither flashes by nor drags. */
  const PAUSE_MS = { least: 250, most: 1_200 };

  const feed = new Feed();
  let shown = $state(1);
  let playing = $state(true);
  const total = $derived(feed.events.length);
  const atEnd = $derived(feed.events[shown - 1]?.type === 'verdict');

  onMount(() => feed.follow(id));
  $effect(() => {
    const [last, next] = [feed.events[shown - 1], feed.events[shown]];
    if (!playing || !last || !next) return;
    const streaming = next.type === last.type && (next.type === 'text' || next.type === 'thinking');
    const pause = Math.min(Math.max(next.at - last.at, streaming ? 0 : PAUSE_MS.least), PAUSE_MS.most);
    const timer = setTimeout(() => shown++, pause);
    return () => clearTimeout(timer);
  });

  function toggle(): void {
    playing = atEnd || !playing;
    if (atEnd) shown = 1;
  }
</script>

<div class="space-y-4">
  <div class="flex items-center gap-3">
    <button class="button w-20 justify-center" onclick={toggle} {@attach (button) => button.focus()}>
      {playing && !atEnd ? 'Pause' : 'Play'}
    </button>
    <input
      type="range"
      class="accent-accent min-w-0 flex-1"
      aria-label="Position in the run"
      min="1"
      max={Math.max(total, 1)}
      bind:value={shown}
      oninput={() => (playing = false)}
    />
    <span class="text-muted text-sm tabular-nums">
      {total > 0 ? `${shown} of ${total}` : feed.connection}
    </span>
  </div>
  <RunView events={feed.events.slice(0, shown)} />
</div>
