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

  let content = $state<HTMLElement | null>(null);

  /** A stray click must not cost what was typed, or a secret that is shown once. */
  function onInteractOutside(event: PointerEvent): void {
    const fields = content?.querySelectorAll<HTMLInputElement>(
      'textarea, input:not([type=checkbox], [type=radio], [type=hidden])',
    );
    if ([...(fields ?? [])].some(({ value }) => value !== '')) event.preventDefault();
  }
</script>

<Dialog.Root bind:open>
  <Dialog.Portal>
    <Dialog.Overlay class="fixed inset-0 z-40 bg-black/55" />
    <Dialog.Content
      bind:ref={content}
      {onInteractOutside}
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
