<script lang="ts">
  /** A fact without a value is left out. */
  let { facts }: { facts: Record<string, string | number | null | undefined> } = $props();
</script>

<dl class="flex flex-wrap gap-x-5 gap-y-1 text-sm">
  {#each Object.entries(facts).filter(([, value]) => value != null) as [name, value] (name)}
    <div class="flex min-w-0 gap-1.5">
      <dt class="text-muted">{name}</dt>
      <dd class="tabular-nums wrap-anywhere">{value}</dd>
    </div>
  {/each}
</dl>
