import { Command, CommanderError, Option } from 'commander';
import { AGENT_NAMES } from '#core/agent/registry.ts';
import { CONVERSATIONS, EDIT_FORMATS } from '#core/agent/agent.ts';
import { EFFORTS } from '#core/agent/model.ts';
import { messageOf, Refusal } from '#core/errors.ts';
import { version } from '../../package.json';
import { defineImports } from './define-imports.ts';
import { defineSuite } from './define-suite.ts';
import { wholeNumber } from './option-types.ts';
import { EXIT, printJson, warn } from './output.ts';

// Each command is loaded only when it runs, which keeps start-up short.

const program = new Command('molt')
  .description(
    'An agent writes a function, the loop breaks it, the agent repairs it, and a referee gives the verdict.',
  )
  .version(version)
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();

/** A command that uses a server. */
const command = (usage: string, description: string): Command =>
  program
    .command(usage)
    .description(description)
    .option('--data <dir>', 'data folder (default: MOLT_DATA, or .molt)');

const listening = (base: Command): Command =>
  base
    .option('--port <n>', 'port to listen on', wholeNumber(65_535), 7777)
    .option('--host <host>', 'address to listen on', '127.0.0.1');

listening(command('serve', 'start the app')).action(async (options) =>
  (await import('./commands/serve.ts')).serve(options),
);

listening(command('open [run]', 'print a one-time sign-in link, starting the app if it is not running'))
  .option('--user <name>', 'the account to sign in to (default: the first admin)')
  .action(async (id, options) => (await import('./commands/open.ts')).open(id, options));

command('run <file-or-name>', 'do one heal run, and write its receipt to proof/receipts/')
  .addOption(new Option('--agent <name>', 'default: pi with a model, else baseline').choices(AGENT_NAMES))
  .option('--model <provider/id>', 'default: CODEMODE_PROVIDER and CODEMODE_MODEL')
  .option('--agent-command <command>', "the command agent's line for Bash, or another agent's program")
  .option('--system-prompt <file>', "added to the agent's own system prompt")
  .addOption(new Option('--effort <level>', 'how hard a reasoning model thinks').choices(EFFORTS))
  .option('--contender <name>', 'a saved contender, in place of the agent, model and prompt')
  .option('--label <name>', "the contender's name on the receipt and in the gallery")
  .option('--seed <n>', 'the same seed and source give the same fault', wholeNumber(2 ** 32 - 1))
  .addOption(
    new Option('--edit-format <format>', 'how pi edits files (default: anchors)').choices(EDIT_FORMATS),
  )
  .addOption(
    new Option('--conversation <kind>', 'whether the repair remembers the build (default: kept)').choices(
      CONVERSATIONS,
    ),
  )
  .option('--json', 'print the receipt as JSON')
  .action(async (scenario, options) => (await import('./commands/run.ts')).run(scenario, options));

command('check <file-or-dir>', 'validate scenarios, and score their fixtures')
  .option('--json', 'print the result as JSON')
  .action(async (path, options) => (await import('./commands/check.ts')).check(path, options));

command('verify <receipt-file-or-url>', "check a receipt's signature, and run its checks again")
  .option('--key <key>', "also trust this public key, from the signer's /.well-known/molt-key.json")
  .option('--scenario <file>', 'also run the hidden fixtures of this scenario')
  .option('--json', 'print the findings as JSON')
  .action(async (receipt, options) => (await import('./commands/verify.ts')).verify(receipt, options));

command('task <file>', 'do one repository task, from a prompt to a verified pull request')
  .option('--json', 'print the receipt as JSON')
  .action(async (file, options) => (await import('./commands/task.ts')).task(file, options));

defineSuite(command);
defineImports(program);

command('mcp', 'serve the `find` and `execute` tools to an MCP client, over stdio').action(async (options) =>
  (await import('./commands/mcp.ts')).mcp(options),
);

command(
  'backup [file]',
  "write all of a stopped server's data, its signing key included, to one file",
).action(async (file, options) => (await import('./commands/backup.ts')).backup(file, options));

command('restore <file>', 'fill a new data folder from a backup').action(async (file, options) =>
  (await import('./commands/backup.ts')).restore(file, options),
);

command('doctor', 'check Node, the settings, the data folder, the sandboxes and the provider')
  .option('--json', 'print the findings as JSON')
  .action(async (options) => (await import('./commands/doctor.ts')).doctor(options));

// A reader such as `head` may stop early, which is no reason to leave a run half done.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  const asked = error instanceof CommanderError && error.exitCode === 0;
  if (!asked) {
    process.exitCode = EXIT.error;
    if (error instanceof Refusal) warn(error.message);
    else if (!(error instanceof CommanderError)) console.error(error);
    const problems = error instanceof Refusal ? error.problems : [];
    if (process.argv.includes('--json')) printJson({ error: messageOf(error), problems });
  }
}
