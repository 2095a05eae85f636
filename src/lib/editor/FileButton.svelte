<script lang="ts">
  import { takeFiles, textOf } from '#lib/page/files.ts';

  interface Props {
    label: string;
    accept: string;
    onfile(name: string, text: string): void;
    onerror(error: unknown): void;
  }
  let { label, accept, onfile, onerror }: Props = $props();

  async function choose(input: HTMLInputElement): Promise<void> {
    try {
      for (const file of takeFiles(input)) onfile(file.name, await textOf(file));
    } catch (error) {
      onerror(error);
    }
  }
</script>

<label class="button outline-accent relative outline-offset-2 has-focus-visible:outline-2">
  {label}
  <input type="file" class="sr-only" {accept} onchange={({ currentTarget }) => choose(currentTarget)} />
</label>
