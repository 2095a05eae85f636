<script lang="ts">
  import { page } from '$app/state';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import RecentRuns from '#lib/gallery/RecentRuns.svelte';
  import TaskForm from '#lib/tasks/TaskForm.svelte';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();

  const admin = $derived(data.caller?.role === 'admin');
</script>

<PageHeading title="New task">
  An agent changes your repository in a sandbox. Molt verifies the change, and only then opens a pull request.
  <a class="link" href="/docs/repository-tasks">How it works</a>
</PageHeading>

{#if data.sandboxProblem}<p class="notice notice-bad">{data.sandboxProblem}</p>{/if}
{#if !data.hasToken}
  <p class="notice">
    {#if admin}
      <a class="link" href="/admin/repositories">Add a GitHub token</a> to open pull requests.
    {:else}
      Molt has no GitHub token yet. Ask an admin to add one.
    {/if}
  </p>
{/if}

<div class="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_25rem]">
  {#key page.url.search}<TaskForm {admin} serversAgent={data.agent} from={data.from} />{/key}
  <RecentRuns noun="tasks" runs={data.runs} filter={{ kind: 'repo' }} />
</div>
