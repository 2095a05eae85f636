import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { tryLock } from '#local/data/lock.ts';
import { tempFolder } from '../support/molt.ts';

test('a lock is held until it is released', () => {
  const file = join(tempFolder(), 'lock');
  const unlock = tryLock(file)!;
  expect(tryLock(file)).toBeNull();
  unlock();
  expect(tryLock(file)).not.toBeNull();
});

test('a lock survives garbage collection when its holder keeps no way to release it', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc') as () => void;
  const file = join(tempFolder(), 'lock');
  const unlock = new WeakRef(tryLock(file)!);
  for (let round = 0; round < 3; round++) {
    await nextTurn();
    collect();
  }
  expect(unlock.deref()).toBeUndefined();
  expect(tryLock(file)).toBeNull();
});
