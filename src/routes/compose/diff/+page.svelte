<script lang="ts">
  import RunDiff from '#lib/code/RunDiff.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const sides = $derived([
    { name: 'a', label: 'Before', run: data.before },
    { name: 'b', label: 'After', run: data.after },
  ]);
</script>

<PageHeading title="Compare code runs" />
<form class="grid items-start gap-3 md:grid-cols-[1fr_1fr_auto]">
  {#each sides as { name, label, run } (name)}
    <div class="min-w-0 space-y-2">
      <label class="field">
        {label}
        <input class="input mono" {name} required placeholder="A result's id or link" value={run?.id} />
      </label>
      {#if run}
        <p class="text-sm wrap-anywhere">
          <VerdictBadge verdict={run.verdict} /> <a class="link" href="/results/{run.id}">{run.title}</a>
        </p>
      {/if}
    </div>
  {/each}
  <button class="button justify-self-start md:mt-6">Compare</button>
</form>
{#if data.before && data.after}
  <section>
    <h2 class="heading">Changes</h2>
    <RunDiff before={data.before} after={data.after} />
  </section>
{/if}
