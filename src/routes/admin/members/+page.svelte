<script lang="ts">
  import Form from '#lib/admin/Form.svelte';
  import Row from '#lib/admin/Row.svelte';
  import ShownOnce from '#lib/admin/ShownOnce.svelte';
  import TokenList from '#lib/admin/TokenList.svelte';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import Section from '#lib/components/Section.svelte';
  import { call } from '#lib/page/api.ts';
  import { showTime } from '#lib/page/format.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let invitation = $state('');
  let link = $state('');
  const admins = $derived(data.members.filter(({ role }) => role === 'admin').length);

  async function invite(fields: object): Promise<void> {
    ({ url: invitation } = await call<{ url: string }>('POST', '/api/admin/invitations', fields));
  }

  async function makeLink(user: string): Promise<void> {
    ({ url: link } = await call<{ url: string }>('POST', '/api/sign-in-links', { user }));
  }
</script>

<PageHeading title="Members" within="Admin">
  Members write scenarios, start runs and see every run. Admins also use these pages.
</PageHeading>

<div class="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
  <div class="min-w-0 space-y-4">
    <Section title="Accounts" flush>
      <ul>
        {#each data.members as { id, name, role, createdAt, hasPassword } (id)}
          {const own = $derived(id === data.caller?.id)}
          {const path = $derived(`/api/admin/members/${id}`)}
          {const other = $derived(role === 'admin' ? 'member' : 'admin')}
          <Row
            name={own ? `${name} (you)` : name}
            tag={role}
            detail="Joined {showTime(createdAt)}{hasPassword ? '' : ' · no password yet'}"
          >
            {#if !own}<ActionButton label="Sign-in link" subject={name} work={() => makeLink(name)} />{/if}
            {#if role === 'admin' && admins === 1}
              <span class="hint">The last admin stays</span>
            {:else}
              <ActionButton
                label="Make {other}"
                subject={name}
                warning={own ? 'You will no longer be able to use these pages.' : undefined}
                work={() => call('PATCH', path, { role: other })}
              />
              <ActionButton
                label="Remove"
                subject={name}
                warning="Their sessions, API tokens and invitations end at once, and their unfinished runs and suites are cancelled. Their receipts and scenarios stay, under their name."
                work={() => call('DELETE', path)}
              />
            {/if}
          </Row>
        {/each}
      </ul>
    </Section>
    <Section title="API tokens" flush><TokenList tokens={data.tokens} owners /></Section>
  </div>
  <Section title="Invitations" flush>
    <div class="border-line border-b p-4">
      <Form label="Make an invitation" submit={invite} done="" clear>
        <div class="grid grid-cols-[2fr_1fr] gap-3">
          <label class="field">
            Whom it is for <input class="input" name="note" placeholder="Optional" />
          </label>
          <label class="field">
            Role <select class="input" name="role"><option>member</option><option>admin</option></select>
          </label>
        </div>
      </Form>
    </div>
    <ul>
      {#each data.invitations as { id, note, role, expiresAt } (id)}
        {const name = $derived(note || 'Anyone with the link')}
        <Row {name} tag={role} detail="Expires {showTime(expiresAt)}">
          <ActionButton
            label="Withdraw"
            subject={name}
            work={() => call('DELETE', `/api/admin/invitations/${id}`)}
          />
        </Row>
      {:else}
        <li class="empty">No invitation is open.</li>
      {/each}
    </ul>
  </Section>
</div>
<ShownOnce
  bind:secret={invitation}
  title="Invitation link"
  note="Send it yourself: it lets one person join, within 7 days."
/>
<ShownOnce
  bind:secret={link}
  title="Sign-in link"
  note="It signs them in once, within a day, and lets them set a new password."
/>
