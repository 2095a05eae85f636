<script lang="ts">
  import { plural } from '#core/text/describe.ts';
  import type { TranscriptEntry } from '#core/protocol/activity.ts';
  import Fold from '#lib/components/Fold.svelte';
  import { speakerOf } from './speaker.ts';
  import TranscriptText from './TranscriptText.svelte';

  let { transcript }: { transcript: TranscriptEntry[] } = $props();
</script>

{#if transcript.length > 0}
  <section>
    <h2 class="heading">Transcript</h2>
    <div class="panel">
      <Fold title="What the agent was told, and what it did" note={plural(transcript.length, 'step')}>
        <ol>
          {#each transcript as entry, index (index)}
            <li class="border-line grid gap-x-4 border-t px-4 py-2 text-sm md:grid-cols-[9rem_minmax(0,1fr)]">
              <span class="font-medium wrap-anywhere">{speakerOf(entry)}</span>
              <div class="min-w-0"><TranscriptText {entry} /></div>
            </li>
          {/each}
        </ol>
      </Fold>
    </div>
  </section>
{/if}
