<script lang="ts">
  import { refreshAll } from '$app/navigation';
  import type { Snippet } from 'svelte';
  import Problem from '#lib/components/Problem.svelte';
  import { Action } from '#lib/page/action.svelte.ts';

  interface Props {
    /** The submit button's text. */
    label: string;
    /** May resolve to a sentence that says what happened. */
    submit(fields: Record<string, string>): Promise<unknown>;
    /** Empties the fields afterwards, for secrets and for things that are added. */
    clear?: boolean;
    done?: string;
    children: Snippet;
    buttons?: Snippet;
  }
  let { label, submit, clear = false, done = 'Saved.', children, buttons }: Props = $props();

  const action = new Action();
  let status = $state('');

  async function onsubmit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
    status = '';
    await action.run(async () => {
      const said = await submit(fields);
      if (clear) form.reset();
      await refreshAll();
      status = typeof said === 'string' ? said : done;
    });
  }
</script>

<form method="POST" {onsubmit} oninput={() => (status = '')} class="space-y-3">
  {@render children()}
  <Problem text={action.problem} />
  <div class="flex flex-wrap items-center gap-x-3 gap-y-2">
    <button class="button button-primary" disabled={!action.ready} aria-disabled={action.busy}>
      {label}
    </button>
    {@render buttons?.()}
    <p class="text-good text-sm" role="status">{status}</p>
  </div>
</form>
