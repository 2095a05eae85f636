<script lang="ts">
  import '../app.css';
  import { navigating, page } from '$app/state';
  import { onMount } from 'svelte';
  import type { LayoutProps } from './$types';

  let { data, children }: LayoutProps = $props();

  interface Place {
    label: string;
    href: string;
    /** The first path segments of its other pages. */
    holds?: string[];
  }
  const GALLERY = { label: 'Gallery', href: '/gallery', holds: ['runs', 'receipts', 'triage', 'compare'] };
  const DOCS = { label: 'Docs', href: '/docs' };
  const MEMBER_PLACES: Place[] = [
    { label: 'Scenarios', href: '/scenarios', holds: ['editor', 'import'] },
    GALLERY,
    { label: 'Suites', href: '/suites' },
    { label: 'Compose', href: '/compose', holds: ['results'] },
    { label: 'Tasks', href: '/tasks/new' },
    DOCS,
  ];
  const places: Place[] = $derived(
    data.caller
      ? [...MEMBER_PLACES, ...(data.caller.role === 'admin' ? [{ label: 'Admin', href: '/admin' }] : [])]
      : [GALLERY, DOCS],
  );
  const section = $derived(page.url.pathname.split('/')[1] ?? '');
  const current = ({ href, holds = [] }: Omit<Place, 'label'>): 'page' | undefined =>
    [href.split('/')[1], ...holds].includes(section) ? 'page' : undefined;

  // Says that the page's controls have come alive.
  onMount(() => (document.body.dataset.ready = ''));
</script>

<a href="#main" class="button fixed top-2 left-2 z-50 not-focus:sr-only">Skip to the content</a>
{#if navigating.to}<div
    class="bg-accent animate-loading fixed inset-x-0 top-0 z-50 h-0.5 origin-left"
  ></div>{/if}

<header class="border-line bg-panel border-b">
  <div class="mx-auto flex max-w-7xl flex-wrap items-center gap-x-5 px-4">
    <a href={data.caller ? '/' : '/gallery'} class="flex h-12 items-center gap-2 font-semibold">
      <img src="/favicon.svg" alt="" class="size-6" />Molt
    </a>
    <nav
      aria-label="Main"
      class={['flex flex-wrap', data.caller && 'max-md:order-last max-md:w-full max-md:justify-between']}
    >
      {#each places as place (place.href)}
        <a
          href={place.href}
          class={['tab md:py-3.5', data.caller ? 'max-md:px-0 max-md:text-[13px]' : 'py-3.5']}
          aria-current={current(place)}
        >
          {place.label}
        </a>
      {/each}
    </nav>
    <div class="ml-auto flex items-center">
      {#if data.caller}
        <a href="/account" class="tab py-3.5" aria-current={current({ href: '/account' })}>Account</a>
        <form method="POST" action="/sign-out"><button class="tab py-3.5 pr-0">Sign out</button></form>
      {:else}
        <a href="/sign-in" class="tab py-3.5 pr-0">Sign in</a>
      {/if}
    </div>
  </div>
</header>
<main id="main" class="mx-auto max-w-7xl space-y-6 px-4 pt-6 pb-16">
  {#if data.capNotice}
    <aside class="notice" aria-label="Spending cap">
      <strong>A spending cap is stopping runs.</strong>
      {data.capNotice}
      {#if data.caller?.role === 'admin'}<a class="underline" href="/admin/limits">See the limits</a>{/if}
    </aside>
  {/if}
  {@render children()}
</main>
