<script lang="ts">
  import type { Snippet } from 'svelte';
  import { plural } from '#core/text/describe.ts';
  import type { UploadResult } from '#import/upload.ts';
  import ImportPreview from './ImportPreview.svelte';

  /** `children` are the actions on a preview. */
  let { result, children }: { result: UploadResult; children?: Snippet } = $props();

  /** More names than this would make the address too long. */
  const MOST_PRESELECTED = 200;
  const names = $derived([...new Set(result.saved.map(({ name }) => name))]);
  const suitePath = $derived(
    `/suites/new${names.length > MOST_PRESELECTED ? '' : `?scenarios=${names.join()}`}`,
  );
</script>

<div class="flex flex-wrap items-center justify-between gap-3">
  <h2 class="text-lg font-semibold outline-none" tabindex="-1">
    {#if result.previews}Nothing is saved yet{:else}Imported {plural(names.length, 'scenario')}, skipped {result
        .skipped.length}{/if}
  </h2>
  {@render children?.()}
  {#if names.length > 0}<a class="button" href={suitePath}>Run as a suite</a>{/if}
</div>
{#each result.notes as note, index (index)}<p class="notice">{note}</p>{/each}
{#if result.skipped.length > 0}
  <section class="panel">
    <h3 class="panel-heading">Skipped</h3>
    <dl class="divide-line divide-y text-sm">
      {#each result.skipped as { task, reason }, index (index)}
        <div class="grid gap-x-4 px-4 py-2 sm:grid-cols-3">
          <dt class="font-medium wrap-anywhere">{task}</dt>
          <dd class="text-muted wrap-anywhere whitespace-pre-wrap sm:col-span-2">{reason}</dd>
        </div>
      {/each}
    </dl>
  </section>
{/if}
{#each result.previews ?? [] as preview, index (index)}<ImportPreview {preview} />{/each}
{#if names.length > 0}
  <section class="panel">
    <h3 class="panel-heading">Imported</h3>
    <ul class="grid gap-x-6 gap-y-2 p-4 text-sm sm:grid-cols-2 lg:grid-cols-3">
      {#each result.saved as { name, version, created, fixtures }, index (index)}
        <li class="wrap-anywhere">
          <a class="link" href="/scenarios/{name}">{name}</a>
          <span class="hint">
            version {version}{created ? '' : ', unchanged'} · {plural(fixtures, 'fixture')}
          </span>
        </li>
      {/each}
    </ul>
  </section>
{/if}
