<script lang="ts">
  import type { TaskLink } from '#core/receipt/task-record.ts';

  let { next }: { next: TaskLink } = $props();
</script>

<p class="notice">
  This failure queued <a class="link" href="/runs/{next.id}">a {next.relation}</a>.
</p>
