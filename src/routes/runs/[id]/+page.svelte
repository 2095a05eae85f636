<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import { untrack } from 'svelte';
  import Actions from '#lib/receipt/Actions.svelte';
  import Heading from '#lib/receipt/Heading.svelte';
  import { SIGNATURES } from '#lib/receipt/signature.ts';
  import LiveRun from '#lib/run/LiveRun.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { run, manager } = $derived(data.header);
  const id = $derived(run.id);
  const showActions = (): unknown => untrack(() => data.signature ?? refreshAll());
</script>

<svelte:head><title>{run.verdict ?? 'Running'}: {run.title} · Molt</title></svelte:head>

{#key id}
  <div class="space-y-2">
    <!-- The live view shows the verdict. -->
    <Heading run={{ ...run, verdict: null }}>
      {#if data.signature}
        {const { label, tone } = $derived(SIGNATURES[data.signature])}
        <span class={['mr-2 text-sm max-md:w-full', tone]}>{label}</span>
        <Actions {...data.header} />
      {:else}
        <span class="text-muted text-sm">The run goes on if you close this page.</span>
      {/if}
    </Heading>
    <LiveRun {id} canCancel={manager} onEnd={showActions} />
  </div>
{/key}
