import { globSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';
import { bareRepo } from '../tasks/git.ts';
import { endingOf, FIX, PROJECT, receiptOf, taskFor } from '../tasks/tasks.ts';

/** Rewrites a stored task's order with the fields that the first release gave it. Returns how many there were. */
function asReleased(file: string): number {
  const db = new DatabaseSync(file);
  const isRun = db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'documents'").get();
  const renamed =
    "json_set(json, '$.spec.harness', json ->> '$.spec.agent', '$.spec.command', json ->> '$.spec.agentCommand')";
  const sql = `UPDATE documents SET json = json_remove(${renamed}, '$.spec.agent', '$.spec.agentCommand', '$.spec.editFormat')
    WHERE name = 'order' AND json ->> '$.spec.kind' = 'repo'`;
  const changed = isRun ? Number(db.prepare(sql).run().changes) : 0;
  db.close();
  return changed;
}

test('a task that the first release left in the queue runs after the upgrade', async () => {
  const before = await serve({ MOLT_CONCURRENCY: '1' });
  const ahead = await before.start(brokenDouble, { agentCommand: 'sleep 600' });
  const { id } = await before.json('POST', '/api/tasks', taskFor(bareRepo(PROJECT), FIX));
  await before.stop();
  expect(globSync(join(before.cwd, '.molt/**/*.sqlite')).filter(asReleased)).toHaveLength(1);

  const after = await serve({}, { cwd: before.cwd });
  onTestFinished(() => after.stop());
  await after.json('POST', `/api/runs/${ahead}/cancel`);
  const receipt = await receiptOf(after, id);
  expect([endingOf(receipt), receipt.agent.name]).toEqual([expect.stringMatching(/^PUBLISHED/), 'command']);
});
