import { expect, test } from 'vitest';
import { agentInfo, settleContender } from '#agents/contenders.ts';
import { contenderName } from '#core/agent/agent.ts';
import type { Contender } from '#core/agent/contender.ts';
import { readSettings } from '#core/settings/settings.ts';

const withModel = {
  settings: readSettings({ CODEMODE_PROVIDER: 'anthropic', ANTHROPIC_API_KEY: 'made-up' }),
};
const without = { settings: readSettings({}) };
const nameOf = async (contender: Contender, inference = withModel) =>
  contenderName(agentInfo(await settleContender(inference, contender)));

test('the default is pi where there is a model, and a command by itself says which agent it is', async () => {
  expect(await nameOf({}, without)).toBe('baseline, no model');
  expect(await nameOf({})).toMatch(/^pi, anthropic\/\S+$/);
  expect(await nameOf({ agentCommand: 'make fix' }, without)).toMatch(
    /^command, no model \(command \w{6}\)$/,
  );
  expect(await nameOf({ agentCommand: '/opt/bin/claude' })).toMatch(/^claude, anthropic/);
});

test('contenders that differ in anything have different names', async () => {
  const contenders: Contender[] = [
    {},
    { label: 'mine' },
    { label: 'mine', agent: 'claude' },
    { effort: 'low' },
    { effort: 'high' },
    { systemPrompt: 'a' },
    { systemPrompt: 'b' },
    { editFormat: 'whole' },
    { agent: 'pi', agentCommand: 'pi' },
  ];
  expect(new Set(await Promise.all(contenders.map((one) => nameOf(one)))).size).toBe(contenders.length);
});

test.for<[Contender, string]>([
  [{ agent: 'baseline', model: 'anthropic' }, 'uses no model'],
  [{ agent: 'baseline', systemPrompt: 'Be brief.' }, 'uses no systemPrompt'],
  [{ agent: 'auggie' }, 'AUGMENT_SESSION_AUTH'],
  [{ agent: 'command' }, 'needs agentCommand'],
  [{ agent: 'claude' }, 'needs a model'],
  [{ systemPrompt: 'Be brief.' }, 'needs a model'],
  [{ agentCommand: 'true', effort: 'high' }, 'needs a model'],
])('%j is refused with the cause', async ([contender, message]) => {
  await expect(settleContender(without, contender)).rejects.toThrow(message);
});
