<script lang="ts">
  import { Dialog } from 'bits-ui';
  import type { Snippet } from 'svelte';

  interface Props {
    open: boolean;
    title: string;
    children: Snippet;
    /** Buttons to put after Close. */
    actions?: Snippet;
    wide?: boolean;
  }
  let { open = $bindable(), title, children, actions, wide = false }: Props = $props();
</script>

<Dialog.Root bind:open>
  <Dialog.Portal>
    <Dialog.Overlay class="fixed inset-0 z-40 bg-black/55" />
    <Dialog.Content
      class={[
        'panel fixed top-1/2 left-1/2 z-50 max-h-[90dvh] w-[calc(100%-2rem)] -translate-1/2 space-y-3 overflow-y-auto p-5 text-sm shadow-xl outline-none',
        wide ? 'max-w-3xl' : 'max-w-lg',
      ]}
    >
      <Dialog.Title level={2} class="text-lg font-semibold wrap-anywhere">{title}</Dialog.Title>
      {@render children()}
      <div class="flex flex-wrap justify-end gap-2 pt-2">
        <Dialog.Close class="button">Close</Dialog.Close>
        {@render actions?.()}
      </div>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>
