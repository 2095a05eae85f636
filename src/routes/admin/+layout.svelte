<script lang="ts">
  import { page } from '$app/state';
  import type { LayoutProps } from './$types';

  const TABS = {
    '/admin': 'Overview',
    '/admin/queue': 'Queue',
    '/admin/members': 'Members',
    '/admin/providers': 'Providers',
    '/admin/limits': 'Limits',
    '/admin/demo': 'Demo',
    '/admin/stores': 'Stores',
    '/admin/repositories': 'Repositories',
    '/admin/audit': 'Audit log',
  };

  let { children }: LayoutProps = $props();
  const current = $derived(page.url.pathname.split('/').slice(0, 3).join('/'));
</script>

<nav aria-label="Admin" class="border-line flex flex-wrap gap-x-1 border-b text-sm">
  {#each Object.entries(TABS) as [href, label] (href)}
    <a
      {href}
      aria-current={href === current ? 'page' : undefined}
      class="text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink -mb-px border-b-2 border-transparent px-3 py-2 font-medium"
    >
      {label}
    </a>
  {/each}
</nav>
{@render children()}
