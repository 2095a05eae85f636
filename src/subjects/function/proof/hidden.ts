import { plural } from '#core/text/describe.ts';
import type { HealReceipt } from '#core/receipt/receipt.ts';
import { expectationOf, type Fixture, type Scenario } from '#core/scenario/scenario.ts';
import { canonicalJson, sha256 } from '#core/receipt/signing.ts';
import type { Finding } from './finding.ts';

export const bare = (fixture: Fixture): Fixture => ({ args: fixture.args, ...expectationOf(fixture) });

export function hiddenDigest(hidden: readonly Fixture[], salt: string): string {
  return sha256(canonicalJson({ salt, fixtures: hidden.map(bare) }));
}

/** The fixtures that the receipt does not show. Null unless those that it shows are there, in order. */
function unshown(fixtures: Fixture[], shown: Fixture[]): Fixture[] | null {
  const waiting = shown.map((fixture) => canonicalJson(bare(fixture))).reverse();
  const rest = fixtures.filter(
    (fixture) => fixture.hidden || waiting.at(-1) !== canonicalJson(bare(fixture)) || !waiting.pop(),
  );
  return waiting.length === 0 ? rest : null;
}

/** Whether a scenario is the one that a receipt came from, and if so, its hidden fixtures. */
export function matchScenario(
  { scenario: recorded, sources }: HealReceipt,
  scenario: Scenario,
): { finding: Finding; hidden: Fixture[] | null } {
  const mismatch = (what: string): ReturnType<typeof matchScenario> => ({
    finding: { subject: 'scenario', status: 'failed', message: `This is not the run's scenario: ${what}.` },
    hidden: null,
  });
  const field = (['export', 'prompt', 'tolerance', 'valid'] as const).find(
    (name) => scenario[name] !== recorded[name],
  );
  if (field) return mismatch(`its ${field} differs`);
  if (recorded.start === 'reference' && sources.built !== null && sources.built !== scenario.reference)
    return mismatch('its reference differs');
  const hidden = unshown(scenario.fixtures, recorded.fixtures);
  if (!hidden) return mismatch('its visible fixtures differ');
  const { count, digest } = recorded.hidden;
  if (hidden.length !== count)
    return mismatch(`it has ${plural(hidden.length, 'other fixture')}, and the run hid ${count}`);

  if (scenario.salt !== undefined && hiddenDigest(hidden, scenario.salt) !== digest)
    return mismatch('its hidden fixtures or its salt differ');
  const finding: Finding =
    scenario.salt === undefined && count > 0
      ? {
          subject: 'scenario',
          status: 'unconfirmed',
          message:
            "The task and the visible fixtures match. The file has no salt, so nothing confirms that its hidden fixtures are the run's. The run's own copy, at /api/runs/<id>/input, has one.",
        }
      : { subject: 'scenario', status: 'confirmed', message: "The task and all the fixtures are the run's." };
  return { finding, hidden };
}
