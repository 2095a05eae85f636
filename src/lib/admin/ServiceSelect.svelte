<script lang="ts">
  import type { HTMLSelectAttributes } from 'svelte/elements';
  import { NAMED_SERVICES } from '#core/settings/named-providers.ts';

  let { blank, ...attributes }: HTMLSelectAttributes & { blank: string } = $props();
</script>

<select class="input" {...attributes}>
  <option value="">{blank}</option>
  {#each NAMED_SERVICES as service (service)}<option>{service}</option>{/each}
</select>
