<script lang="ts">
  import Compose from '#lib/code/Compose.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<PageHeading title="Compose">
  Each step runs in a fresh isolate, and what it returns is the next one's <code>input</code>.
  <a class="link" href="/compose/diff">Compare two runs</a>
  · <a class="link" href="/docs/code-runs" target="_blank">How code runs work</a>
</PageHeading>
{#key data.caller?.id}<Compose from={data.from} user={data.caller?.id ?? null} />{/key}
