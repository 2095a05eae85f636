import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '#core/errors.ts';
import { LIMITS } from '#core/limits.ts';
import type { AgentSetup, FunctionWork, RepositoryWork } from '#core/protocol/agent.ts';
import type { Report } from '#core/value/outcome.ts';
import type { Files } from '../files/files.ts';
import type { RefereeClient } from '../referee-link.ts';
import { describeReport } from '../tools/verify.ts';

export interface VerifyParts {
  setup: AgentSetup;
  referee: RefereeClient;
  files: Files;
}

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function commandsScript(root: string, { verify }: RepositoryWork): string {
  const lines = verify.map(
    ({ command, dir }) => `cd ${quoted(join(root, dir))} && bash -c ${quoted(command)} || exit`,
  );
  return ['#!/bin/sh', ...(lines.length > 0 ? lines : ['echo "There is no command to verify with."'])].join(
    '\n',
  );
}

const askingScript = (socket: string): string => `#!${process.execPath}
require('node:stream/consumers').json(require('node:net').connect(${JSON.stringify(socket)})).then(({ text, code }) => {
  console.log(text);
  process.exitCode = code;
});`;

/** Each call answers with what to print, and the exit code: 0 for a pass, 1 for a failure, 2 for no check. */
function checker(
  { referee, files }: VerifyParts,
  work: FunctionWork,
): () => Promise<{ text: string; code: number }> {
  let calls = 0;
  return async () => {
    try {
      // The agent's clock stands still during a check, so their number must have a limit.
      if (++calls > LIMITS.verifyCommands)
        throw new Error(`A turn may run molt-verify ${LIMITS.verifyCommands} times.`);
      const [report] = (await referee.verify([files.read(work.file)])) as [Report];
      return { text: describeReport(work.exportName, report), code: report.failed.length > 0 ? 1 : 0 };
    } catch (error) {
      return { text: messageOf(error), code: 2 };
    }
  };
}

/** Puts `molt-verify` in the folder `bin`. Resolves to what stops answering it. */
export async function installVerify(bin: string, root: string, parts: VerifyParts): Promise<() => void> {
  const { work } = parts.setup;
  const socket = join(bin, 'verify.socket');
  const script = work.type === 'repository' ? commandsScript(root, work) : askingScript(socket);
  await writeFile(join(bin, 'molt-verify'), `${script}\n`, { mode: 0o755 });
  if (work.type === 'repository') return () => {};

  const check = checker(parts, work);
  let queue: Promise<unknown> = Promise.resolve();
  let open = true;
  const server = createServer((client) => {
    client.on('error', () => {});
    // One at a time, so that an abort does not wait behind many.
    queue = queue.then(async () => (open ? client.end(JSON.stringify(await check())) : client.destroy()));
  });
  await once(server.listen(socket), 'listening');
  server.on('error', () => {});
  return () => void ((open = false), server.close());
}
