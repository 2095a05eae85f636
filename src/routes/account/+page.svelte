<script lang="ts">
  import Form from '#lib/admin/Form.svelte';
  import PasswordField from '#lib/admin/PasswordField.svelte';
  import ShownOnce from '#lib/admin/ShownOnce.svelte';
  import TokenList from '#lib/admin/TokenList.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  const { account } = $derived(data);
  let secret = $state('');

  const change = (fields: object): Promise<unknown> => call('PATCH', '/api/account', fields);

  async function createToken(fields: object): Promise<void> {
    ({ token: secret } = await call<{ token: string }>('POST', '/api/account/tokens', fields));
  }
</script>

<svelte:head><title>Account · Molt</title></svelte:head>

<h1 class="title">{account.name} <span class="tag align-middle tracking-normal">{account.role}</span></h1>
{#if !account.hasPassword}
  <p class="notice">You have no password yet. Set one to sign in without a one-time link.</p>
{/if}

<div class="grid items-start gap-4 lg:grid-cols-2">
  <div class="space-y-4">
    <Section title="Name">
      <Form label="Save the name" submit={change}>
        <label class="field">
          Name you sign in with <input
            class="input"
            name="name"
            autocomplete="username"
            required
            value={account.name}
          />
        </label>
      </Form>
    </Section>
    <Section title="Password">
      <Form label="Set the password" submit={change} done="Saved. Your other sessions have ended." clear>
        {#if account.needsPassword}
          <label class="field">
            Current password <input
              class="input"
              type="password"
              name="currentPassword"
              autocomplete="current-password"
              required
            />
          </label>
        {/if}
        <PasswordField label="New password" />
      </Form>
    </Section>
  </div>
  <Section title="API tokens" flush>
    <div class="border-line space-y-3 border-b p-4 text-sm">
      <p class="text-muted wrap-anywhere">
        A token lets a script act as you. For the command line, set <code>MOLT_URL={data.url}</code> and
        <code>MOLT_TOKEN</code>.
      </p>
      <Form label="Make a token" submit={createToken} done="" clear>
        <label class="field">
          What it is for <input class="input" name="name" required placeholder="CI" />
        </label>
      </Form>
    </div>
    <TokenList tokens={data.tokens} />
  </Section>
</div>
<ShownOnce bind:secret title="Your new token" note="Keep it somewhere safe." />
