import { expect, test } from 'vitest';
import { fileIn } from '../../container/agents/pi/whole-file.ts';
import { startRun } from './harness.ts';

const RIGHT = 'export const double = (n) => n * 2;\n';
const WRONG = RIGHT.replace('2', '3');
const block = (code: string, fence = '```') => `${fence}ts\n${code}${fence}\n`;

test.for([
  ['alone', block(RIGHT)],
  ['after the old code', `This is wrong:\n${block(WRONG)}It should be:\n${block(RIGHT)}`],
  [
    'before an example',
    `${block(RIGHT)}Use it so:\n${block("import { double } from './double';\ndouble(2);\n")}`,
  ],
  ['in a list', `1. Replace the file:\n\n${block(RIGHT).replace(/^(?=.)/gm, '   ')}`],
  ['between tildes, with CRLF', block(RIGHT, '~~~').replaceAll('\n', '\r\n')],
  ['on the line of its introduction', `Here it is: ${block(RIGHT)}`],
  ['after a thought', `<think>\n${block(WRONG)}</think>${block(RIGHT)}`],
])('the new file is found %s', async ([, reply]) => {
  expect(await fileIn(reply!, 'double')).toBe(RIGHT);
});

test('code that is only thought about is not the file', async () => {
  expect(await fileIn(`<think>Perhaps:\n${block(RIGHT)}`, 'double')).toBeNull();
});

test('the whole format offers no tools, and a reply without code leaves the file as it was', async () => {
  const run = await startRun(['I would multiply by two.', block(RIGHT)], {
    source: WRONG,
    setup: { editFormat: 'whole' },
  });
  expect(await run.prompt()).toMatchObject({ end: 'failed', source: WRONG });
  expect(await run.prompt()).toMatchObject({ end: 'finished', source: RIGHT });
  expect(run.requests.map(({ body }) => body.tools)).toEqual([undefined, undefined]);
});
