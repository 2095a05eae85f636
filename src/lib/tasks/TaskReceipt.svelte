<script lang="ts">
  import { inert } from '#core/text/describe.ts';
  import type { TaskReceipt } from '#core/receipt/task-record.ts';
  import Transcript from '#lib/receipt/Transcript.svelte';
  import Commands from './Commands.svelte';
  import Patch from './Patch.svelte';
  import RepoCard from './RepoCard.svelte';
  import Sequel from './Sequel.svelte';

  let { receipt }: { receipt: TaskReceipt } = $props();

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
  <h2 class="heading">Prompt</h2>
  <div class="panel divide-line divide-y text-sm">
    {#if origin}
      <p class="text-muted px-4 py-2.5">
        This is a {origin.relation} of <a class="link" href="/receipts/{origin.id}">a task that failed</a>.
      </p>
    {/if}
    <p class="px-4 py-2.5 wrap-anywhere whitespace-pre-wrap">{inert(prompt)}</p>
  </div>
</section>

<Transcript {transcript} />
