<script lang="ts">
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
  const prefix = $derived(data.remote ? `MOLT_URL=${data.remote} MOLT_TOKEN=… ` : '');
</script>

<svelte:head><title>Sign in · Molt</title></svelte:head>

{#if data.link}
  <form method="POST" class="panel mx-auto max-w-md space-y-4 p-6 sm:mt-10">
    <h1 class="title">Sign in to Molt</h1>
    <p class="text-muted text-sm">This link signs you in once, with no password.</p>
    {#if data.caller}<p class="notice">
        You are signed in as {data.caller.name}. The link's account takes that one's place.
      </p>{/if}
    <input type="hidden" name="token" value={data.link.token} />
    <button class="button button-primary w-full justify-center">Sign in</button>
    {#if data.link.automatic}<script src="/submit-form.js"></script>{/if}
  </form>
{:else}
  <div class="panel mx-auto max-w-md sm:mt-10">
    <form method="POST" class="space-y-4 p-6">
      <h1 class="title">Sign in</h1>
      {#if form}
        <p class="notice notice-bad" role="alert">{form.problem}</p>
      {:else if data.spent}
        <p class="notice" role="alert">That link has been used or has expired.</p>
      {:else if data.closed}
        <p class="notice" role="alert">
          {data.closed} is private, or has been deleted. Ask whoever sent you the link to share it, or sign in if
          you are a member.
        </p>
      {/if}
      <label class="field">
        Name <input
          class="input"
          name="name"
          autocomplete="username"
          required
          defaultValue={form?.name ?? ''}
        />
      </label>
      <label class="field">
        Password <input
          class="input"
          name="password"
          type="password"
          autocomplete="current-password"
          required
        />
      </label>
      <button class="button button-primary w-full justify-center">Sign in</button>
    </form>
    <div class="border-line text-muted space-y-2 border-t p-6 text-sm">
      <p>
        No account, or no password? Ask an admin for a link. If you run this server, this command prints one:
      </p>
      <pre class="mono bg-sunken text-ink rounded-md p-3">{prefix}npm run -s molt -- open {data.run}</pre>
      {#if data.remote}<p>The token is this deployment's MOLT_ADMIN_TOKEN.</p>{/if}
      {#if data.demo}<p>Just looking? <a href="/demo" class="link">Watch the demo</a>.</p>{/if}
    </div>
  </div>
{/if}
