<script lang="ts">
  import { showCall } from '#core/text/describe.ts';
  import Field from './Field.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import type { Session } from './session.svelte.ts';

  let { session, live }: { session: Session; live: LiveCheck } = $props();

  const draft = $derived(session.draft);
  const { allowed, refused, conditions } = $derived(
    live.check?.valid ?? { allowed: [], refused: [], conditions: [] },
  );
  const offered = $derived(conditions.filter((condition) => !draft.valid.includes(condition)));

  function add(condition: string): void {
    const written = draft.valid.trim();
    const kept = /\|\||\?/.test(written) ? `(${written})` : written;
    draft.valid = kept ? `${kept} && ${condition}` : condition;
  }
</script>

<section class="panel" aria-labelledby="valid">
  <div class="panel-heading flex flex-wrap items-baseline gap-x-2">
    <h2 id="valid">Fresh inputs</h2>
    <span class="hint">A repair is compared with the code before the fault on inputs that Molt makes up</span>
  </div>
  <div class="space-y-3 p-4">
    <Field
      label="Valid when"
      error={live.check?.problems.find(({ field }) => field === 'valid')?.message}
      hint="Optional JavaScript over args. With it, any difference on an input that it allows fails a repair."
    >
      {#snippet children(control)}
        <textarea
          {...control}
          class="input field-sizing-content max-h-48 font-mono"
          rows="1"
          spellcheck="false"
          autocapitalize="off"
          placeholder="args[0] >= 0"
          bind:value={draft.valid}></textarea>
      {/snippet}
    </Field>
    {#if offered.length > 0}
      <div class="flex flex-wrap items-center gap-2">
        <span class="hint">True of the fixtures. Add what the task promises:</span>
        {#each offered as condition (condition)}
          <button class="button button-small font-mono" onclick={() => add(condition)}>{condition}</button>
        {/each}
      </div>
    {/if}
    <div class="grid gap-3 empty:hidden sm:grid-cols-2">
      {#each [{ title: 'Unlike any fixture, and used', calls: allowed }, { title: 'Ruled out', calls: refused }] as { title, calls } (title)}
        {#if calls.length > 0}
          <div class="min-w-0">
            <p class="hint">{title}</p>
            <ul aria-label={title}>
              {#each calls as args, index (index)}
                <li class="mono">{showCall(session.exportName ?? '', args)}</li>
              {/each}
            </ul>
          </div>
        {/if}
      {/each}
    </div>
  </div>
</section>
