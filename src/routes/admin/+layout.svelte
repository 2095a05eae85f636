<script lang="ts">
  import { page } from '$app/state';
  import type { LayoutProps } from './$types';

  const TABS = {
    '/admin': 'Overview',
    '/admin/queue': 'Queue',
    '/admin/members': 'Members',
    '/admin/providers': 'Providers',
    '/admin/contenders': 'Contenders',
    '/admin/limits': 'Limits',
    '/admin/demo': 'Demo',
    '/admin/stores': 'Stores',
    '/admin/repositories': 'Repositories',
    '/admin/audit': 'Audit log',
  };

  let { children }: LayoutProps = $props();
  const current = $derived(page.url.pathname.split('/').slice(0, 3).join('/'));
</script>

<nav aria-label="Admin" class="tabs">
  {#each Object.entries(TABS) as [href, label] (href)}
    <a
      {href}
      aria-current={href === current ? 'page' : undefined}
      class="tab max-sm:px-1.5 max-sm:text-[13px]"
    >
      {label}
    </a>
  {/each}
</nav>
{@render children()}
