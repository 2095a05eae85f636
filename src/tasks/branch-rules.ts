import type { RestEndpointMethodTypes } from '@octokit/rest';
import { HIDDEN, type GitHub } from './github.ts';
import type { GitHubName } from './remote.ts';

type Rules = RestEndpointMethodTypes['repos']['getBranchRules']['response']['data'];

/** The rules that no push of a new branch by Molt can meet. */
const BARRIERS: Record<string, string> = {
  creation: 'forbids making it',
  required_signatures: 'requires signed commits',
};

/** What the rulesets ask of a branch, which need not exist. */
async function rulesOf(github: GitHub, name: GitHubName, branch: string): Promise<Rules> {
  const rules = await github.askUnless(HIDDEN, `show the rules of ${branch}`, ({ paginate, rest }) =>
    paginate(rest.repos.getBranchRules, { ...name, branch, per_page: 100 }),
  );
  return rules ?? [];
}

/** The checks that branch protection and rulesets require of a merge into `branch`. */
export async function requiredChecks(github: GitHub, name: GitHubName, branch: string): Promise<string[]> {
  const classic = await github.askUnless(HIDDEN, `show ${branch}`, ({ rest }) =>
    rest.repos.getBranch({ ...name, branch }),
  );
  const ruled = (await rulesOf(github, name, branch)).flatMap((rule) =>
    rule.type === 'required_status_checks' ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  const contexts = classic?.data.protection.required_status_checks?.contexts ?? [];
  return [...new Set([...contexts, ...ruled.map(({ context }) => context)])];
}

/** Why a ruleset would refuse the token this new branch, if one would. A trial push does not meet rulesets. */
export async function barrierTo(github: GitHub, name: GitHubName, branch: string): Promise<string | null> {
  for (const { type, ruleset_id } of await rulesOf(github, name, branch)) {
    if (!BARRIERS[type] || ruleset_id === undefined) continue;
    const ruleset = await github.askUnless(HIDDEN, 'show a ruleset', ({ rest }) =>
      rest.repos.getRepoRuleset({ ...name, ruleset_id }),
    );
    if (ruleset && ['never', 'pull_requests_only'].includes(ruleset.data.current_user_can_bypass ?? ''))
      return `the ruleset "${ruleset.data.name}" ${BARRIERS[type]}`;
  }
  return null;
}
