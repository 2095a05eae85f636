<script lang="ts">
  import type { CodeReceipt } from '#core/code/result.ts';
  import { clip } from '#core/text/describe.ts';
  import { showCount } from '#core/text/figures.ts';
  import Diff from '#lib/components/Diff.svelte';

  const CHARS_SHOWN = 30_000;

  let { before, after }: { before: CodeReceipt; after: CodeReceipt } = $props();

  function partsOf({ steps, finished, failure }: CodeReceipt, index: number): Record<string, string> {
    const { body = '', capabilities = [], input, props } = steps[index] ?? {};
    const done = finished[index];
    return {
      code: body,
      capabilities: capabilities.join('\n'),
      input: JSON.stringify(input === undefined ? props : input, null, 2) ?? '',
      error: failure?.step === index ? failure.error : '',
      output: done ? JSON.stringify(done.output, null, 2) : '',
    };
  }

  const changes = $derived(
    Array.from({ length: Math.max(before.steps.length, after.steps.length) }, (_, index) => {
      const old = partsOf(before, index);
      const name = (after.steps[index] ?? before.steps[index])?.name;
      return Object.entries(partsOf(after, index))
        .filter(([part, text]) => text !== old[part])
        .map(([part, text]) => ({
          part,
          title: `Step ${index + 1}${name ? `: ${name}` : ''}, ${part}`,
          texts: [old[part] ?? '', text] as const,
        }));
    }).flat(),
  );
</script>

<div class="panel divide-line divide-y">
  {#if !changes.some(({ part }) => part === 'output' || part === 'error')}
    <p class="px-4 py-2 text-sm">Every step gave the same output in both runs.</p>
  {/if}
  {#each changes as { part, title, texts } (title)}
    <div>
      <h3 class="px-4 pt-2 text-sm font-medium wrap-anywhere">{title}</h3>
      {#if texts.some((text) => text.length > CHARS_SHOWN)}
        <p class="hint px-4 pb-2">
          They differ. Only the first {showCount(CHARS_SHOWN)} characters are compared here.
        </p>
      {/if}
      <Diff
        before={clip(texts[0], CHARS_SHOWN)}
        after={clip(texts[1], CHARS_SHOWN)}
        language={part === 'code' ? 'javascript' : part === 'output' ? 'json' : 'text'}
      />
    </div>
  {/each}
</div>
