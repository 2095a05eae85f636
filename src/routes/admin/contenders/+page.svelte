<script lang="ts">
  import type { Contender } from '#core/agent/contender.ts';
  import type { NamedContender } from '#core/api/contenders.ts';
  import { Refusal } from '#core/errors.ts';
  import Form from '#lib/admin/Form.svelte';
  import Row from '#lib/admin/Row.svelte';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import ContenderFields from '#lib/components/ContenderFields.svelte';
  import Dialog from '#lib/components/Dialog.svelte';
  import PageHeading from '#lib/components/PageHeading.svelte';
  import { call } from '#lib/page/api.ts';
  import { showSaved } from '#lib/page/contenders.ts';
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
  let open = $state(false);
  /** Empty for a new contender. */
  let editing = $state('');
  let contender = $state<Contender>({});

  const pathOf = (name: string): string => `/api/admin/contenders/${encodeURIComponent(name)}`;

  function edit({ name, ...fields }: NamedContender): void {
    [editing, contender, open] = [name, fields, true];
  }

  async function save({ name = '' }: Record<string, string>): Promise<void> {
    if (!editing && data.contenders.some((saved) => saved.name === name.trim()))
      throw new Refusal('A contender has this name already. Edit that one, or choose another name.');
    await call('PUT', pathOf(name.trim()), contender);
    open = false;
  }
</script>

<PageHeading title="Contenders" within="Admin">
  An agent with its model and prompt, saved under a name. Members pick one for a run, a task or a suite, and
  never see its command.
  {#snippet actions()}<button class="button button-primary" onclick={() => edit({ name: '' })}>
      Add a contender
    </button>{/snippet}
</PageHeading>

<ul class="panel">
  {#each data.contenders as saved (saved.name)}
    <Row name={saved.name} detail={showSaved(saved)}>
      <button class="button button-small" aria-label="Edit: {saved.name}" onclick={() => edit(saved)}>
        Edit
      </button>
      <ActionButton
        label="Delete"
        subject={saved.name}
        warning="Nobody can pick it any more. Runs and suites that used it keep their own copy."
        work={() => call('DELETE', pathOf(saved.name))}
      />
    </Row>
  {:else}
    <li class="empty">No contender is saved yet.</li>
  {/each}
</ul>

<Dialog bind:open title={editing ? `Edit ${editing}` : 'Add a contender'} wide>
  <Form label="Save the contender" submit={save}>
    <label class="field">
      Name <input
        class="input"
        name="name"
        required
        pattern=".*[^ .].*"
        maxlength="100"
        readonly={editing !== ''}
        value={editing}
      />
    </label>
    <ContenderFields bind:contender />
  </Form>
</Dialog>
