<script lang="ts">
  import { goto } from '$app/navigation';
  import { FAULT_KIND_NAMES } from '#core/scenario/faults.ts';
  import type { RunKind } from '#core/receipt/receipt.ts';
  import { RUN_KINDS, type RunFilter, type TextFilter } from '#core/api/runs.ts';
  import { REASONS, VERDICTS } from '#core/receipt/verdict.ts';
  import { KIND_NAMES } from '#lib/page/format.ts';
  import { withQuery, type Via } from '#lib/page/links.ts';

  interface Props {
    list: Via;
    filter: RunFilter;
    suggestions: Record<TextFilter, string[]>;
  }
  let { list, filter, suggestions }: Props = $props();

  const choices = $derived({
    verdict: list === 'triage' ? ['FAILED', 'ERROR'] : VERDICTS,
    reason: Object.keys(REASONS).sort(),
    kind: RUN_KINDS,
    fault: [...FAULT_KIND_NAMES, 'replace', 'source'],
  });
  const NAMES = [
    'verdict',
    'reason',
    'kind',
    'scenario',
    'contender',
    'model',
    'fault',
    'suite',
    'from',
    'to',
  ] as const;
  const active = $derived(NAMES.filter((name) => filter[name]).length);
  let unfolded = $state(false);
  let form: HTMLFormElement;

  /** Unlike a plain submit, this keeps the focus, and leaves empty fields out of the address. */
  function apply(event: Event): void {
    event.preventDefault();
    // A date changes with each digit of its year.
    if (!form.checkValidity()) return;
    void goto(withQuery(`/${list}`, Object.fromEntries(new FormData(form))), { reset: false });
  }
</script>

<form bind:this={form} action="/{list}" role="search" class="space-y-2" onsubmit={apply}>
  <div class="flex flex-wrap gap-2">
    <input
      class="input flex-1 basis-24"
      type="search"
      name="q"
      aria-label="Search runs"
      placeholder="Name, cause or code"
      maxlength="200"
      value={filter.q ?? ''}
    />
    <button class="button max-md:hidden">Search</button>
    <button
      type="button"
      class="button md:hidden"
      aria-expanded={unfolded}
      onclick={() => (unfolded = !unfolded)}
    >
      Filters{active > 0 ? ` (${active})` : ''}
    </button>
    {#if active > 0 || filter.q}<a class="button" href="/{list}">Clear</a>{/if}
  </div>
  <div class={['grid grid-cols-2 gap-2 md:grid-cols-5', !unfolded && 'max-md:hidden']}>
    {#each NAMES as name (name)}
      {const field = $derived({
        name,
        id: `filter-${name}`,
        onchange: apply,
        class: ['input px-2', filter[name] && 'border-accent bg-accent-soft'],
      })}
      {const value = $derived(filter[name] ?? '')}
      <div class="field gap-0.5">
        <label for={field.id} class="hint">{name[0]?.toUpperCase()}{name.slice(1)}</label>
        {#if name === 'from' || name === 'to'}
          <input {...field} type={value.includes('T') ? 'text' : 'date'} min="1970-01-01" {value} />
        {:else if name === 'scenario' || name === 'contender' || name === 'model' || name === 'suite'}
          <input {...field} list="{field.id}-values" placeholder="Any" autocomplete="off" {value} />
          <datalist id="{field.id}-values">
            {#each suggestions[name] as option (option)}<option value={option}></option>{/each}
          </datalist>
        {:else}
          <select {...field} {value}>
            <option value="">Any</option>
            {#each choices[name] as option (option)}<option value={option}>
                {name === 'kind' ? KIND_NAMES[option as RunKind] : option}
              </option>{/each}
          </select>
        {/if}
      </div>
    {/each}
    <button class="button justify-center self-end md:hidden">Apply</button>
  </div>
</form>
