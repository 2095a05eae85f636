import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

/** What a piece of code gives or throws, in a process with 400 MB of heap and 20 s of processor time. */
async function capped(code: string) {
  const script = `
    import { parseScenarioFile, scenarioYaml } from '#core/scenario/file.ts';
    import { parseFixtures } from '#import/fixtures.ts';
    const many = (length, item) => Array.from({ length }, (_, n) => item(n));
    const scenario = (...fixtures) => parseScenarioFile('name: f\\nprompt: x\\nfixtures:\\n- ' + fixtures.join('\\n- '));
    try { console.log(${code}); } catch (error) { console.log(error.message.slice(0, 300)); }`;
  const node = [process.execPath, '--max-old-space-size=400', '--input-type=module', '-e', script];
  return (await promisify(execFile)('sh', ['-c', 'ulimit -t 20 && exec "$@"', 'sh', ...node])).stdout;
}

test.each([
  [
    'a fixture with 80,000 keys is read and written',
    'scenarioYaml(scenario(`{ args: [{ ${many(80_000, (n) => `k${n}: 1`)} }], expect: 1 }`)).match(/k\\d+: 1/g).length',
    '80000',
  ],
  [
    'each of 60,000 unknown fields is counted',
    'scenario(`{ args: [], expect: 1, ${many(60_000, (n) => `k${n}: 1`)} }`)',
    'line 4: fixtures[0].k0: is not a known field',
  ],
  [
    'aliases of a long list are refused',
    'scenario(`{ args: &a [[${many(50_000, () => 1)}]], expect: 1 }`, ...many(900, () => "{ args: *a, expect: 1 }"))',
    'more than 8,000,000 characters, counting each alias',
  ],
  [
    'aliases of a long text are refused',
    'scenario(`{ args: [&a ${"x".repeat(500_000)}], expect: [${many(900, () => "*a")}] }`)',
    'more than 8,000,000 characters, counting each alias',
  ],
  [
    'a list of a million numbers is read',
    'scenario(`{ args: [[${many(1_000_000, () => 1)}]], expect: 1 }`).fixtures[0].args[0].length',
    '1000000',
  ],
  [
    'four million arguments are refused before they are parsed',
    'scenario(`{ args: [${"1,".repeat(3_900_000)}], expect: 1 }`)',
    'more than 500,000 keys and values',
  ],
  [
    'millions of rows are refused',
    'parseFixtures("n,expect\\n" + "1\\n".repeat(3_900_000))',
    'holds 2000 at most',
  ],
  [
    'thousands of columns are refused',
    'parseFixtures(`${many(100_000, (n) => `k${n}`)},expect\\n${many(100_001, () => 1)}`)',
    'the limit is 200',
  ],
  [
    'a long cell that is nearly a number is refused',
    'parseFixtures(`n:number,expect\\n${"1".repeat(2_000_000)}x,1`)',
    'is not a plain number',
  ],
  [
    'a deep cell is refused',
    'parseFixtures(`n:value,expect\\n${"[".repeat(1_000_000)},1`)',
    'nested more than 100',
  ],
])('under a cap on time and memory, %s', async (_, code, output) => {
  expect(await capped(code)).toContain(output);
});
