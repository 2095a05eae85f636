<script lang="ts">
  import type { TokenSummary } from '#auth/tokens.ts';
  import ActionButton from '#lib/components/ActionButton.svelte';
  import { call } from '#lib/page/api.ts';
  import { showTime } from '#lib/page/format.ts';
  import Row from './Row.svelte';

  let { tokens, owners = false }: { tokens: TokenSummary[]; owners?: boolean } = $props();
</script>

<ul>
  {#each tokens as { id, name, owner, createdAt, usedAt } (id)}
    <Row
      {name}
      tag={owners ? owner : undefined}
      detail="Made {showTime(createdAt)} · {usedAt ? `last used ${showTime(usedAt)}` : 'never used'}"
    >
      <ActionButton
        label="Revoke"
        subject={name}
        warning="Whatever uses this token stops working at once."
        work={() => call('DELETE', `/api/account/tokens/${id}`)}
      />
    </Row>
  {:else}
    <li class="empty">No API tokens.{owners ? ' Each member makes their own under Account.' : ''}</li>
  {/each}
</ul>
