<script lang="ts">
  import { rulesOf } from '#core/receipt/receipt.ts';
  import { inert } from '#core/text/describe.ts';
  import CodeReceipt from '#lib/code/CodeReceipt.svelte';
  import RunDiff from '#lib/code/RunDiff.svelte';
  import Diff from '#lib/components/Diff.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import VerdictBadge from '#lib/components/VerdictBadge.svelte';
  import { factsOf, triesOf } from '#lib/receipt/facts.ts';
  import Summary from '#lib/receipt/Summary.svelte';
  import TaskReceipt from '#lib/tasks/TaskReceipt.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const { sides } = $derived(data);
  const LETTERS = ['A', 'B'];
  const [left, right] = $derived(
    sides.map(({ run, receipt }): ReturnType<typeof factsOf> => ({
      Reason: run.reason,
      Fault: run.fault,
      ...triesOf(receipt),
      Conversation: receipt.kind === 'heal' ? receipt.conversation : null,
      ...factsOf(run, receipt),
    })),
  );
  const [a, b] = $derived(sides.map(({ receipt }) => receipt));
  const [before, after] = $derived(
    sides.map(({ receipt }) => (receipt.kind === 'heal' ? receipt.checks.at(-1)?.source : undefined)),
  );
  const [promptA = '', promptB = ''] = $derived(
    sides.map(({ receipt }) => (receipt.kind === 'code' ? undefined : receipt.agent.systemPrompt)),
  );
</script>

<PageHeading title="Compare" />

{#if left && right}
  {#if a?.kind === 'heal' && b?.kind === 'heal' && rulesOf(a) !== rulesOf(b)}
    <p class="notice">
      A was judged by version {rulesOf(a)} of the referee's rules, and B by version {rulesOf(b)}. The same
      repair could get another verdict.
    </p>
  {/if}
  <div class="panel">
    <table class="data-table table-fixed">
      <thead>
        <tr>
          <td class="w-22 md:w-32"></td>
          {#each sides as { run }, index (index)}
            <th scope="col" class="text-sm whitespace-normal">
              {LETTERS[index]}
              <a class="link mx-1 font-mono wrap-anywhere" href="/receipts/{run.id}">{inert(run.title)}</a>
              <VerdictBadge verdict={run.verdict} />
            </th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each Object.keys(left).filter((name) => (left[name] ?? right[name]) !== null) as name (name)}
          <tr class={['*:py-1', left[name] === right[name] ? 'text-muted' : 'font-medium']}>
            <th scope="row" class="text-muted font-normal">{name}</th>
            <td class="wrap-anywhere">{left[name] ?? '–'}</td>
            <td class="wrap-anywhere">{right[name] ?? '–'}</td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#if promptA !== promptB}
    <section class="panel">
      <h2 class="panel-heading">From the system prompt of A to that of B</h2>
      <Diff before={promptA} after={promptB} language="text" />
    </section>
  {/if}
  {#if before !== undefined && after !== undefined && sides[0]?.run.title === sides[1]?.run.title}
    <section class="panel">
      <h2 class="panel-heading">From the final code of A to that of B</h2>
      <Diff {before} {after} />
    </section>
  {/if}
  {#if a?.kind === 'code' && b?.kind === 'code'}
    <section>
      <h2 class="heading">From A to B</h2>
      <RunDiff before={a} after={b} />
    </section>
  {/if}

  <div class="grid gap-x-4 gap-y-6 lg:grid-cols-2">
    {#each sides as { run, receipt }, index (index)}
      <div class="min-w-0 space-y-4">
        <h2 class="heading wrap-anywhere">{LETTERS[index]} · {inert(run.title)}</h2>
        <Summary {receipt} />
        {#if receipt.kind === 'code'}<CodeReceipt {receipt} />{:else if receipt.kind === 'repo'}<TaskReceipt
            {receipt}
          />{/if}
      </div>
    {/each}
  </div>
{:else}
  <p class="panel empty">
    Select two runs in the <a class="link" href="/gallery">gallery</a>, then press Compare.
  </p>
{/if}
