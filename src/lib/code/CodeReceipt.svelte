<script lang="ts">
  import type { CodeReceipt } from '#core/code/result.ts';
  import RunSteps from './RunSteps.svelte';
  import ValueView from './ValueView.svelte';

  let { receipt }: { receipt: CodeReceipt } = $props();

  const { id, parentId, generation, model } = $derived(receipt);
</script>

<nav aria-label="This result" class="flex flex-wrap items-center gap-x-4 gap-y-2 text-sm">
  <a class="button" href="/compose?from={id}">Fork in Compose</a>
  {#if parentId}
    <a class="link" href="/results/{parentId}">Parent run</a>
    <a class="link" href="/compose/diff?a={parentId}&b={id}">Compare with the parent</a>
  {/if}
  <a class="link" href="/results/{id}.json" data-sveltekit-reload>Saved result as JSON</a>
</nav>

{#if generation}
  <section class="panel">
    <h2 class="panel-heading">
      Asked of {model ?? 'a model'} <span class="text-muted font-normal">· {generation.ms} ms</span>
    </h2>
    <ValueView label="Prompt" text={generation.prompt} />
    {#if generation.raw !== undefined}<ValueView label="Reply" text={generation.raw} />{/if}
  </section>
{/if}
<RunSteps {receipt} />
