<script lang="ts">
  import PasswordField from '#lib/admin/PasswordField.svelte';
  import type { PageProps } from './$types';

  let { data, form }: PageProps = $props();
</script>

<svelte:head><title>Join · Molt</title></svelte:head>

<form method="POST" class="panel mx-auto max-w-md space-y-4 p-6 sm:mt-10">
  <h1 class="title">Join Molt</h1>
  <p class="text-muted text-sm">
    You are invited as {data.role === 'admin' ? 'an admin' : 'a member'}. Choose the name and password that
    you will sign in with.
  </p>
  {#if data.caller}<p class="notice">
      You are signed in as {data.caller.name}. Joining makes a second account, and uses up the invitation.
    </p>{/if}
  {#if form}<p class="notice notice-bad" role="alert">{form.problem}</p>{/if}
  <label class="field">
    Name <input class="input" name="name" autocomplete="username" required defaultValue={form?.name ?? ''} />
  </label>
  <PasswordField label="Password" />
  <button class="button button-primary w-full justify-center">Join</button>
</form>
