<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    error?: string;
    hint?: string;
    /** The control, which spreads these attributes. */
    children: Snippet<[{ id: string; 'aria-invalid': boolean; 'aria-describedby': string }]>;
  }
  let { label, error, hint, children }: Props = $props();

  const id = $props.id();
</script>

<div class="field">
  <label for={id}>{label}</label>
  {@render children({ id, 'aria-invalid': error !== undefined, 'aria-describedby': `${id}-note` })}
  <span id="{id}-note" class={[error ? 'field-error' : 'hint', !error && !hint && 'hidden']}>
    {error ? `${label}: ${error}` : hint}
  </span>
</div>
