import { and, desc, eq, gt, inArray, sql } from 'drizzle-orm';
import { chunksOf } from '#core/chunks.ts';
import { Refusal } from '#core/errors.ts';
import { randomId } from '#core/random.ts';
import type { Saved, ScenarioFilter, ScenarioSummary, ScenarioVersion } from '#core/scenario/saved.ts';
import type { Scenario } from '#core/scenario/scenario.ts';
import { sha256 } from '#core/receipt/signing.ts';
import type { Database } from './client.ts';
import { scenarioParts, scenarios, scenarioVersions } from './schema/scenarios.ts';

export const PROMPT_EXCERPT_CHARS = 300;

type Head = Pick<typeof scenarios.$inferSelect, 'version' | 'salt' | 'archived' | 'ownerId'> & {
  digest: string;
};

/** The newest version of a saved scenario. */
export async function findHead(db: Database, name: string): Promise<Head | undefined> {
  const { version, salt, archived, ownerId } = scenarios;
  return db
    .select({ version, salt, archived, ownerId, digest: scenarioVersions.digest })
    .from(scenarios)
    .innerJoin(
      scenarioVersions,
      and(eq(scenarioVersions.name, scenarios.name), eq(scenarioVersions.version, version)),
    )
    .where(eq(scenarios.name, name))
    .get();
}

/**
 * Adds a version, unless the newest is the same, and takes the scenario out of the archive.
 * With `basedOn` (0 for a new name), refuses with 409 when that is not the newest version.
 */
export async function saveScenario(
  db: Database,
  scenario: Scenario,
  options: { author?: string | null; ownerId?: string | null; basedOn?: number } = {},
): Promise<Saved> {
  const { name, prompt, fixtures } = scenario;
  const { author, ownerId, basedOn } = options;
  if (name === 'check')
    throw new Refusal('The name "check" is taken by /api/scenarios/check. Choose another.');

  const head = await findHead(db, name);
  const newest = head?.version ?? 0;
  const { salt: given, ...unsalted } = scenario;
  const salt = head?.salt ?? given ?? randomId();
  const json = JSON.stringify({ ...unsalted, salt });
  const digest = sha256(json);
  if (head?.digest === digest) {
    if (head.archived) await setArchived(db, name, false);
    return { name, version: newest, created: false };
  }
  if (basedOn !== undefined && basedOn !== newest) {
    const basis = basedOn === 0 ? 'was meant to be the first' : `is based on version ${basedOn}`;
    throw new Refusal(`${name} is at version ${newest}, and this save ${basis}. Nothing was saved.`, 409);
  }

  const version = newest + 1;
  const savedAt = Date.now();
  const listed = { version, prompt, fixtures: fixtures.length, archived: false, savedAt };
  try {
    await db.batch([
      db.insert(scenarioVersions).values({ name, version, digest, author, savedAt }),
      ...chunksOf(json).map((json, part) => db.insert(scenarioParts).values({ name, version, part, json })),
      db
        .insert(scenarios)
        .values({ name, salt, ownerId, ...listed })
        .onConflictDoUpdate({ target: scenarios.name, set: listed }),
    ]);
  } catch (error) {
    const overtaken = ((await findHead(db, name))?.version ?? 0) > newest;
    if (overtaken) return saveScenario(db, scenario, options);
    throw error;
  }
  return { name, version, created: true };
}

export async function readVersion(db: Database, name: string, version: number): Promise<Scenario | null> {
  const parts = await db
    .select({ json: scenarioParts.json })
    .from(scenarioParts)
    .where(and(eq(scenarioParts.name, name), eq(scenarioParts.version, version)))
    .orderBy(scenarioParts.part);
  return parts.length > 0 ? (JSON.parse(parts.map(({ json }) => json).join('')) as Scenario) : null;
}

export async function listVersions(db: Database, name: string): Promise<ScenarioVersion[]> {
  const rows = await db
    .select()
    .from(scenarioVersions)
    .where(eq(scenarioVersions.name, name))
    .orderBy(desc(scenarioVersions.version));
  return rows.map(({ version, author, savedAt }) => ({
    version,
    author,
    savedAt: new Date(savedAt).toISOString(),
  }));
}

export async function setArchived(db: Database, name: string, archived: boolean): Promise<void> {
  await db.update(scenarios).set({ archived }).where(eq(scenarios.name, name));
}

/** In order of name. */
export async function listSaved(
  db: Database,
  { q, archived = false, cursor }: ScenarioFilter,
  limit: number,
): Promise<ScenarioSummary[]> {
  const { name, version, fixtures, savedAt } = scenarios;
  const prompt = sql<string>`substr(${scenarios.prompt}, 1, ${PROMPT_EXCERPT_CHARS})`;
  const rows = await db
    .select({ name, version, prompt, fixtures, savedAt })
    .from(scenarios)
    .where(
      and(
        eq(scenarios.archived, archived),
        q ? sql`instr(lower(${name} || ' ' || ${scenarios.prompt}), lower(${q})) > 0` : undefined,
        cursor ? gt(name, cursor) : undefined,
      ),
    )
    .orderBy(name)
    .limit(limit);
  return rows.map((row) => ({ ...row, archived, savedAt: new Date(row.savedAt).toISOString() }));
}

/** The owner of each of `names` that is saved. */
export async function ownersOf(
  db: Database,
  names: string[],
): Promise<{ name: string; ownerId: string | null }[]> {
  const { name, ownerId } = scenarios;
  return db.select({ name, ownerId }).from(scenarios).where(inArray(name, names));
}

/** Those of `names` that are saved and not archived. */
export async function savedAmong(
  db: Database,
  names: string[],
): Promise<Pick<ScenarioSummary, 'name' | 'prompt' | 'fixtures'>[]> {
  const { name, prompt, fixtures, archived } = scenarios;
  return db
    .select({ name, prompt, fixtures })
    .from(scenarios)
    .where(and(inArray(name, names), eq(archived, false)));
}
