<script lang="ts">
  import { onMount } from 'svelte';
  import type { Editor, EditorLanguage, Mark } from './codemirror.ts';

  interface Props {
    value: string;
    label: string;
    language?: EditorLanguage;
    placeholder?: string;
    marks?: Mark[];
    /** Sets the least and the greatest height. */
    class?: string;
  }
  let {
    value = $bindable(),
    label,
    language = 'javascript',
    placeholder = '',
    marks = [],
    class: size = 'max-h-[70vh] min-h-32',
  }: Props = $props();

  let parent: HTMLElement;
  let editor = $state.raw<Editor>();

  onMount(() => {
    let mounted = true;
    // The condition keeps CodeMirror out of the Worker's bundle.
    if (!import.meta.env.SSR) {
      void import('./codemirror.ts').then(({ createEditor }) => {
        const onChange = (text: string): void => void (value = text);
        if (mounted) editor = createEditor({ parent, value, language, label, hint: placeholder, onChange });
      });
    }
    return () => {
      mounted = false;
      editor?.destroy();
    };
  });

  $effect(() => editor?.setValue(value));
  $effect(() => editor?.setMarks(marks));

  export function goToLine(line: number): void {
    editor?.goToLine(line);
  }
</script>

<div bind:this={parent} class={size}>
  {#if !editor}<pre class="mono max-h-[inherit] overflow-hidden py-2 pl-12">{value}</pre>{/if}
</div>
