<script lang="ts">
  import { scenarioYaml } from '#core/scenario/file.ts';
  import type { Scenario } from '#core/scenario/scenario.ts';
  import Diff from '#lib/components/Diff.svelte';

  let { before, after }: { before: Scenario; after: Scenario } = $props();

  const rest = ({ reference, salt, ...fields }: Scenario): string => scenarioYaml(fields);
  const parts = $derived(
    [
      {
        title: 'Reference',
        language: 'javascript' as const,
        from: before.reference ?? '',
        to: after.reference ?? '',
      },
      {
        title: 'Prompt, settings and fixtures',
        language: 'text' as const,
        from: rest(before),
        to: rest(after),
      },
    ].filter(({ from, to }) => from !== to),
  );
</script>

{#each parts as { title, language, from, to } (title)}
  <h3 class="hint px-4 pt-2">{title}</h3>
  <Diff before={from} after={to} {language} context={2} />
{:else}
  <p class="empty">They are the same.</p>
{/each}
