<script lang="ts">
  import { plural } from '#core/describe.ts';
  import type { RepoReceipt } from '#core/repo-record.ts';
  import { inert } from '#core/terminal.ts';
  import Fold from '#lib/receipt/Fold.svelte';
  import { speakerOf } from '#lib/receipt/speaker.ts';
  import TranscriptText from '#lib/receipt/TranscriptText.svelte';
  import Commands from './Commands.svelte';
  import Patch from './Patch.svelte';
  import RepoCard from './RepoCard.svelte';
  import Sequel from './Sequel.svelte';

  let { receipt }: { receipt: RepoReceipt } = $props();

  const { prompt, repos, commands, origin, next, transcript } = $derived(receipt);
</script>

{#if next}<Sequel {next} />{/if}

{#if repos.length > 0}
  <section>
    <h2 class="heading">{repos.length > 1 ? 'Repositories' : 'Repository'}</h2>
    <div class="space-y-4">
      {#each repos as repo (repo.dir)}
        <RepoCard {repo}><Patch diff={repo.diff} /></RepoCard>
      {/each}
    </div>
  </section>
{/if}

{#if commands.length > 0}
  <section>
    <h2 class="heading">Commands</h2>
    <Commands {commands} />
    <p class="hint mt-2">
      An exit code is weaker evidence than a heal verdict: the changed code runs inside the command that
      judges it.
    </p>
  </section>
{/if}

<section>
  <h2 class="heading">Task</h2>
  <div class="panel divide-line divide-y text-sm">
    {#if origin}
      <p class="text-muted px-4 py-2.5">
        This is a {origin.relation} of <a class="link" href="/receipts/{origin.id}">a task that failed</a>.
      </p>
    {/if}
    <p class="px-4 py-2.5 wrap-anywhere whitespace-pre-wrap">{inert(prompt)}</p>
    {#if transcript.length > 0}
      <Fold title="What the agent was told, and what it did" note={plural(transcript.length, 'step')}>
        {#each transcript as entry, index (index)}
          <div class="border-line border-t px-4 py-2">
            <p class="font-medium wrap-anywhere">{speakerOf(entry)}</p>
            <TranscriptText {entry} />
          </div>
        {/each}
      </Fold>
    {/if}
  </div>
</section>
