<script lang="ts">
  import type { PageProps } from './$types';

  let { data }: PageProps = $props();
</script>

<svelte:head><title>{data.doc ? `${data.doc.title} · ` : ''}Docs · Molt</title></svelte:head>

{#if data.doc}
  <div class="grid items-start gap-8 md:grid-cols-[13rem_minmax(0,1fr)]">
    <nav
      aria-label="Docs"
      class="text-sm max-md:order-last md:sticky md:top-4 md:max-h-[calc(100dvh-2rem)] md:overflow-y-auto"
    >
      {#each data.pages as { slug, title, sections } (slug)}
        <a
          class="text-muted hover:text-ink aria-[current=page]:bg-accent-soft aria-[current=page]:text-ink block rounded-md px-3 py-1.5"
          href="/docs/{slug}"
          aria-current={slug === data.slug ? 'page' : undefined}
        >
          {title}
        </a>
        {#if slug === data.slug}
          {#each sections as section (section.anchor)}
            <a class="text-muted hover:text-ink block py-1 pr-3 pl-6 text-[13px]" href="#{section.anchor}">
              {section.title}
            </a>
          {/each}
        {/if}
      {/each}
    </nav>
    <!-- eslint-disable-next-line svelte/no-at-html-tags -- made from the project's own docs, with their HTML escaped -->
    <article class="max-w-4xl min-w-0">{@html data.doc.html}</article>
  </div>
{:else}
  <div>
    <h1 class="title">Docs</h1>
    <p class="text-muted text-sm">
      Molt puts a coding agent's work before a referee that the agent cannot influence, and keeps the receipt.
    </p>
  </div>
  <ul class="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
    {#each data.pages as { slug, title, sections } (slug)}
      <li class="min-w-0">
        <a class="panel hover:bg-sunken block h-full p-4" href="/docs/{slug}">
          <span class="text-accent font-semibold">{title}</span>
          <span class="text-muted mt-1 line-clamp-3 text-sm wrap-anywhere">
            {sections.map(({ title }) => title).join(' · ')}
          </span>
        </a>
      </li>
    {/each}
  </ul>
{/if}

<style>
  article {
    font-size: 15px;
    line-height: 1.6;
    overflow-wrap: break-word;
  }
  article :global {
    > * + * {
      margin-top: 1rem;
    }
    h1,
    h2,
    h3,
    th {
      font-weight: 600;
    }
    h1 {
      font-size: 1.75rem;
    }
    h2 {
      margin-top: 2.25rem;
      font-size: 1.25rem;
    }
    h3 {
      margin-top: 1.5rem;
    }
    a {
      color: var(--color-accent);
      text-decoration: underline;
    }
    ul,
    ol {
      padding-left: 1.5rem;
    }
    ul {
      list-style: disc;
    }
    ol {
      list-style: decimal;
    }
    code {
      font-size: 13px;
    }
    :not(pre) > code {
      padding: 0.1em 0.3em;
      border-radius: 4px;
      background: var(--color-sunken);
    }
    pre,
    img {
      border: 1px solid var(--color-line);
      border-radius: 8px;
    }
    pre {
      overflow-x: auto;
      padding: 0.75rem 1rem;
      background: var(--color-panel);
      line-height: 1.35;
    }
    table {
      display: block;
      overflow-x: auto;
      font-size: 14px;
    }
    th,
    td {
      min-width: 7rem;
      padding: 0.4rem 1rem 0.4rem 0;
      border-bottom: 1px solid var(--color-line);
      text-align: left;
      vertical-align: top;
    }
    /* On a phone a column would be out of sight, so long words break instead. */
    @media (width < 40rem) {
      th,
      td {
        min-width: 6rem;
        padding-right: 0.5rem;
        overflow-wrap: anywhere;
      }
    }
  }
</style>
