<script lang="ts">
  import { untrack } from 'svelte';
  import { Session } from '#lib/editor/session.svelte.ts';
  import Workbench from '#lib/editor/Workbench.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  let current: Session | undefined;
  // A save moves the session to its new address, where it carries on with its focus and undo history.
  const session = $derived.by(() => {
    const { origin, user } = data;
    return untrack(() =>
      current?.origin.query === origin.query && current.user === user
        ? current
        : (current = new Session(origin, user)),
    );
  });
</script>

{#key session}<Workbench {session} bundled={data.bundled} />{/key}
