<script lang="ts">
  import { plural } from '#core/text/describe.ts';

  interface Props {
    scenarios: { name: string; fixtures: number }[];
    chosen: string[];
  }
  let { scenarios, chosen = $bindable() }: Props = $props();

  let filter = $state('');
  const shown = $derived(
    scenarios.filter(({ name }) => name.toLowerCase().includes(filter.trim().toLowerCase())),
  );
  const ticked = $derived(new Set(chosen));

  function choose(these: Props['scenarios'], on: boolean): void {
    const names = new Set(these.map(({ name }) => name));
    chosen = scenarios.map(({ name }) => name).filter((name) => (names.has(name) ? on : ticked.has(name)));
  }

  /** The list is one stop for Tab, however long it is. */
  let focused = $state('');
  const stop = $derived(shown.find(({ name }) => name === focused) ?? shown[0]);
  let list: HTMLElement;

  /** Enter would send the form, and so start a suite while its scenarios are still being chosen. */
  function onkeydown(event: KeyboardEvent, at: number): void {
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Enter: Math.max(at, 0) }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    list.querySelectorAll('input')[to]?.focus();
  }
</script>

<section class="panel self-start">
  <h2 class="panel-heading">
    Scenarios <span class="hint">{chosen.length} of {scenarios.length} chosen</span>
  </h2>
  <div class="flex gap-2 px-4 py-3">
    <input
      class="input"
      type="search"
      aria-label="Filter scenarios"
      placeholder="Filter"
      bind:value={filter}
      onkeydown={(event) => onkeydown(event, -1)}
    />
    <button type="button" class="button" onclick={() => choose(shown, true)}>All</button>
    <button type="button" class="button" onclick={() => choose(shown, false)}>None</button>
  </div>
  <ul bind:this={list} class="max-h-112 overflow-y-auto pb-2 text-sm">
    {#each shown as scenario, at (scenario.name)}
      <li>
        <label class="hover:bg-sunken flex cursor-pointer items-center gap-2 px-4 py-1.5">
          <input
            type="checkbox"
            class="shrink-0"
            tabindex={scenario === stop ? 0 : -1}
            onfocus={() => (focused = scenario.name)}
            onkeydown={(event) => onkeydown(event, at)}
            bind:checked={() => ticked.has(scenario.name), (on) => choose([scenario], on)}
          />
          <span class="mr-auto wrap-anywhere">{scenario.name}</span>
          <span class="hint shrink-0">{plural(scenario.fixtures, 'fixture')}</span>
        </label>
      </li>
    {:else}
      <li class="empty">No scenario has that in its name.</li>
    {/each}
  </ul>
</section>
