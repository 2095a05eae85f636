import { afterAll, expect, test } from 'vitest';
import { answers, startModelServer } from '../support/model-server.ts';
import { serve } from '../support/molt.ts';
import { brokenDouble } from '../support/scenarios.ts';

const refusal = answers(400, { error: { message: 'A tool message must answer a call.' } });
const model = await startModelServer(({ body }) =>
  body.model === 'broken' || body.messages[0]!.role === 'tool' ? refusal : 'OK',
);
const app = await serve(model.env);
afterAll(() => Promise.all([app.stop(), model.close()]));

const agentCommand = `curl -s "$OPENAI_BASE_URL/chat/completions" -H "authorization: Bearer $OPENAI_API_KEY" -d '{"model":"'$MOLT_MODEL'","messages":[{"role":"tool","content":"x"}]}'`;

test.each([
  ['scripted', 'FAILED', 'attempts_exhausted'],
  ['broken', 'ERROR', 'model_unavailable'],
])('a command that draws a 400 from a %s model is %s', async (model, verdict, reason) => {
  const receipt = await app.heal({ ...brokenDouble, attempts: 1 }, { agent: 'command', agentCommand, model });
  expect(receipt).toMatchObject({ verdict, reason, message: expect.stringContaining('must answer a call') });
});
