<script lang="ts">
  import { clip, inert } from '#core/text/describe.ts';
  import { showDuration, showExit } from '#core/text/figures.ts';
  import type { CommandRecord } from '#core/receipt/task-record.ts';
  import Fold from '#lib/components/Fold.svelte';

  let { commands }: { commands: CommandRecord[] } = $props();
</script>

<div class="panel divide-line min-w-0 divide-y">
  {#each commands as { purpose, command, dir, exitCode, ms, output }, index (index)}
    <Fold
      title="{exitCode === 0 ? '✓' : '✗'} {purpose}: {inert(clip(command, 120))}"
      note="{showExit(exitCode)} after {showDuration(ms)}"
    >
      <p class="mono px-4 pb-3">
        <span class="text-muted">{inert(`${dir} $ ${command}\n`)}</span>{inert(output)}
      </p>
    </Fold>
  {/each}
</div>
