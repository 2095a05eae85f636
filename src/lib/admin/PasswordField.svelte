<script lang="ts">
  import { SHORTEST_PASSWORD } from '#core/api/accounts.ts';

  let { label, required = true }: { label: string; required?: boolean } = $props();
</script>

<label class="field">
  {label}
  <input
    class="input"
    type="password"
    name="password"
    autocomplete="new-password"
    minlength={SHORTEST_PASSWORD}
    {required}
  />
  <span class="hint">At least {SHORTEST_PASSWORD} characters.</span>
</label>
