<script lang="ts">
  import '../app.css';
  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();
</script>

<header class="border-line bg-panel border-b">
  <div class="mx-auto flex h-12 max-w-6xl items-center justify-between px-4">
    <a href="/" class="flex items-center gap-2 font-semibold">
      <img src="/favicon.svg" alt="" class="size-6" />Molt
    </a>
    {#if data.caller}
      <form method="POST" action="/sign-out">
        <button class="text-muted hover:text-ink cursor-pointer text-sm">Sign out</button>
      </form>
    {/if}
  </div>
</header>
<main class="mx-auto max-w-6xl space-y-6 px-4 py-6">{@render children()}</main>
