<script lang="ts">
  import PassMark from '#lib/components/PassMark.svelte';
  import { clip, showOutcome } from '#core/text/describe.ts';
  import { focusIn } from '#lib/page/keyboard.ts';
  import type { LiveCheck } from './live-check.svelte.ts';
  import { cellFor, isBlank, readRow, type Row } from './rows.ts';

  interface Props {
    row: Row;
    number: number;
    live: LiveCheck;
    hidden: boolean;
    labelled: boolean;
    /** The function's parameters, as a placeholder. */
    parameters: string;
    onchange(cells: Partial<Row>): void;
    onhide(hidden: boolean): void;
    onduplicate(): void;
    onremove(): void;
    onenter(): void;
  }
  let {
    row,
    number,
    live,
    hidden,
    labelled,
    parameters,
    onchange,
    onhide,
    onduplicate,
    onremove,
    onenter,
  }: Props = $props();

  const id = $props.id();
  let item: HTMLElement;
  const { errors, expectation } = $derived(readRow(row));
  const passes = $derived(live.passes(row));
  const actual = $derived(isBlank(row) ? undefined : live.actualOf(row));
  const fill = $derived(cellFor(actual));

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing)
      return;
    event.preventDefault();
    onenter();
  }
</script>

{#snippet cell(field: 'args' | 'expected', label: string, placeholder: string)}
  <div class="min-w-0 max-sm:col-span-3 max-sm:col-start-2">
    <textarea
      name={field}
      rows="1"
      class="input block field-sizing-content max-h-40 resize-none font-mono text-[13px] wrap-anywhere"
      aria-label="{label} of fixture {number}"
      aria-invalid={errors[field] !== undefined}
      aria-describedby={errors[field] && `${id}-${field}`}
      spellcheck="false"
      autocapitalize="off"
      {placeholder}
      {onkeydown}
      bind:value={() => row[field], (text) => onchange({ [field]: text })}></textarea>
    {#if errors[field]}<p id="{id}-{field}" class="field-error pt-1">{errors[field]}.</p>{/if}
  </div>
{/snippet}

{#snippet action(label: string, path: string, onclick: () => void)}
  <button
    class="text-muted hover:bg-sunken hover:text-ink cursor-pointer rounded p-2"
    title={label}
    aria-label="{label} fixture {number}"
    {onclick}
  >
    <svg viewBox="0 0 16 16" class="size-4 fill-none stroke-current" stroke-width="1.4" aria-hidden="true">
      <path d={path} />
    </svg>
  </button>
{/snippet}

<li
  bind:this={item}
  data-row={row.id}
  class="border-line grid grid-cols-[2.75rem_1fr_1fr_7rem] items-start gap-x-2 gap-y-1 border-t py-1.5 pr-2 pl-3"
>
  <span class="text-muted flex h-8.5 items-center justify-between text-xs tabular-nums">
    {number}
    {#if passes !== undefined}
      <PassMark {passes} />
    {/if}
  </span>
  {@render cell('args', 'Arguments', parameters)}
  {@render cell('expected', 'Expected value', 'a value, or throws')}
  <div class="flex h-8.5 items-center justify-end max-sm:col-span-3 max-sm:col-start-2">
    <label class="hint mr-auto flex items-center gap-2 p-1 sm:pl-3">
      <input
        type="checkbox"
        aria-label="Hide fixture {number}"
        disabled={isBlank(row)}
        bind:checked={() => hidden, onhide}
      />
      <span class="sm:hidden">Hide</span>
    </label>
    {@render action('Duplicate', 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3', onduplicate)}
    {@render action('Remove', 'M3.5 3.5l9 9m0-9l-9 9', onremove)}
  </div>
  {#if labelled}
    <input
      class="input border-line col-span-3 col-start-2 min-h-0 py-0.5 text-xs sm:col-span-2 sm:col-start-2"
      aria-label="Label of fixture {number}"
      placeholder="Label"
      maxlength="200"
      bind:value={() => row.name, (name) => onchange({ name })}
    />
  {/if}
  {#if actual && !errors.expected && (passes === false || !expectation)}
    <p class={['col-span-3 col-start-2 text-xs wrap-anywhere', expectation ? 'text-bad' : 'text-muted']}>
      The reference <span class="font-mono">{clip(showOutcome(actual), 300)}</span>
      {#if fill !== null}
        <button
          class="button button-small text-ink ml-1"
          aria-label="Use this for fixture {number}"
          disabled={!live.fresh}
          onclick={() => (onchange({ expected: fill }), focusIn(item, '[name=expected]'))}
        >
          Use this
        </button>
      {/if}
    </p>
  {/if}
</li>
