<script lang="ts">
  import PageHeading from '#lib/components/PageHeading.svelte';
  import LiveRun from '#lib/run/LiveRun.svelte';
  import type { PageProps } from './$types';

  const STEPS = {
    'A function is broken': 'The loop puts one fault into code that passes its fixtures.',
    'An agent repairs it': 'It is given the failing case, and never the hidden fixtures.',
    'A referee decides': "The agent's own report counts for nothing, so a run can fail on screen.",
  };

  let { data, form }: PageProps = $props();
</script>

<PageHeading title="Watch Molt heal {data.run?.title ?? data.scenario}" within="Demo">
  Each run is fresh, and ends with a signed receipt.{#snippet actions()}<form method="POST">
      <button class={['button', !data.run && 'button-primary']}>
        {data.run ? 'Start another run' : 'Start a run'}
      </button>
    </form>{/snippet}
</PageHeading>
{#if form}<p class="notice" role="alert">{form.problem}</p>{/if}

{#if data.run}
  {#key data.run.id}<LiveRun id={data.run.id} canCancel={false} />{/key}
{:else}
  <ol class="grid gap-4 md:grid-cols-3">
    {#each Object.entries(STEPS) as [title, text], at (title)}
      <li class="panel p-5">
        <h2 class="heading"><span class="text-accent mr-1">{at + 1}</span> {title}</h2>
        <p class="text-muted text-sm">{text}</p>
      </li>
    {/each}
  </ol>
{/if}
