<script lang="ts">
  import * as z from 'zod';
  import { inert } from '#core/text/describe.ts';
  import type { TranscriptEntry } from '#core/protocol/activity.ts';
  import Code from '#lib/components/Code.svelte';

  let { entry }: { entry: TranscriptEntry } = $props();

  function writtenFile(input: string): { path: string; content: string } | null {
    try {
      return z.object({ path: z.string(), content: z.string() }).parse(JSON.parse(input));
    } catch {
      return null;
    }
  }
  const file = $derived(
    entry.type === 'tool_call' && entry.name === 'write' ? writtenFile(entry.input) : null,
  );
</script>

{#if file}
  <p class="mono">{inert(file.path)}</p>
  <div class="bg-page rounded"><Code source={file.content} /></div>
{:else if entry.type === 'tool_call'}
  <p class="mono">{inert(entry.input)}</p>
{:else if entry.type === 'text' || entry.type === 'thinking'}
  <p class={['wrap-anywhere whitespace-pre-wrap', entry.type === 'thinking' && 'text-muted italic']}>
    {inert(entry.text.trim())}
  </p>
{:else}
  <p class={['mono', entry.type === 'tool_result' && !entry.ok ? 'text-bad' : 'text-muted']}>
    {inert(entry.text)}
  </p>
{/if}
