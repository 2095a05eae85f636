<script lang="ts">
  import type { Snippet } from 'svelte';
  import { inert, plural } from '#core/text/describe.ts';
  import type { RepoResult } from '#core/receipt/task-record.ts';
  import Facts from '#lib/components/Facts.svelte';

  /** `children` takes the place of the list of files. */
  let { repo, children }: { repo: RepoResult; children?: Snippet } = $props();

  const MOST_FILES = 30;
  const STATES = {
    passed: { mark: '✓', tone: 'text-good' },
    failed: { mark: '✗', tone: 'text-bad' },
    pending: { mark: '…', tone: 'text-warn' },
    waiting: { mark: '…', tone: 'text-warn' },
    skipped: { mark: '–', tone: 'text-muted' },
    cancelled: { mark: '–', tone: 'text-warn' },
    unstarted: { mark: '–', tone: 'text-warn' },
  };
  /** Whoever reports a check chooses its address. */
  const web = (url: string | null): string | undefined => (url && /^https?:\/\//.test(url) ? url : undefined);
</script>

<section class="panel divide-line min-w-0 divide-y text-sm" aria-label={repo.url}>
  <div class="space-y-2 px-4 py-3">
    <div class="flex flex-wrap items-center justify-between gap-2">
      <h3 class="min-w-0 font-semibold wrap-anywhere">
        {inert(repo.url.replace(/^https?:\/\/|\.git$/g, ''))}
      </h3>
      {#if repo.pullRequest}
        <a class="button button-primary" href={web(repo.pullRequest.url)} rel="noreferrer">
          Pull request #{repo.pullRequest.number}
        </a>
      {/if}
    </div>
    <Facts
      facts={{
        Base: inert(repo.baseBranch),
        Branch: inert(repo.branch),
        Fork: repo.fork,
        Pushed: repo.commit?.slice(0, 8) ?? 'nothing',
        Changed: plural(repo.files.length, 'file'),
      }}
    />
    {#if repo.verifiedBy.length > 0}
      <p>
        <span class="text-good">✓</span>
        <code class="mono">{inert(repo.verifiedBy.join(' and '))}</code> exited with 0 in a fresh sandbox.
      </p>
    {:else if repo.commit}
      <p class="notice">This change is unverified: the task had no command to verify it with.</p>
    {/if}
    {#if repo.warnings.length > 0}<p class="notice">{inert(repo.warnings.join('\n'))}</p>{/if}
  </div>
  {#if repo.checks}
    <ul class="space-y-1 px-4 py-2.5" aria-label="Checks">
      {#each repo.checks.checks as { name, state, required, url }, index (index)}
        <li class="wrap-anywhere">
          <span class={STATES[state].tone}>{STATES[state].mark} {state}</span>
          <a class={web(url) && 'link'} href={web(url)} rel="noreferrer">{inert(name)}</a>
          {#if required}<span class="tag">required</span>{/if}
        </li>
      {/each}
      {#if repo.checks.partial || repo.checks.state === 'unreadable'}
        <li class="text-muted">The GitHub token may not read all of the checks.</li>
      {:else if repo.checks.checks.length === 0}
        <li class="text-muted">No check is required, and none has reported.</li>
      {/if}
    </ul>
  {/if}
  {#if children}
    {@render children()}
  {:else if repo.files.length > 0}
    <ul class="px-4 py-2.5" aria-label="Files">
      {#each repo.files.slice(0, MOST_FILES) as { path, status } (path)}
        <li><span class="mono">{inert(path)}</span> <span class="tag">{status}</span></li>
      {/each}
      {#if repo.files.length > MOST_FILES}<li class="hint">
          And {repo.files.length - MOST_FILES} more.
        </li>{/if}
    </ul>
  {/if}
</section>
