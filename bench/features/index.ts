import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { request, type Connection } from '#client/http.ts';
import { createClient } from '#client/index.ts';
import { messageOf } from '#core/errors.ts';
import { folderWith } from '../../tests/support/folder.ts';
import { startModelServer } from '../../tests/support/model-server.ts';
import { tempFolder } from '../../tests/support/molt.ts';
import type { Bench, Benchmark } from '../support/bench.ts';
import { installMolt, runMolt } from '../support/commands.ts';
import { repair } from '../support/model.ts';
import { figure } from '../support/table.ts';
import { generateTask, type Size, type Task } from '../support/tasks.ts';
import { inTurn, timed } from '../support/timing.ts';
import { openBrowser } from './browser.ts';
import { CODE, writeCode } from './code.ts';
import type { Feature, Interfaces, Sample, Way } from './feature.ts';
import { HEALING } from './healing.ts';
import { IMPORTS } from './imports.ts';
import { PAGES } from './pages.ts';
import { REPOSITORY_TASK } from './repository.ts';

const FEATURES: Feature[] = [...HEALING, ...IMPORTS, ...CODE, REPOSITORY_TASK, ...PAGES];

const remote = ({ baseUrl, token = '' }: Connection): Record<string, string> => ({
  MOLT_URL: baseUrl,
  MOLT_TOKEN: token,
});

const httpOf =
  (server: Connection): Sample['http'] =>
  (method, path, body) =>
    request(server, method, path, body);

function openCli(_: Bench, server: Connection): Interfaces['cli'] {
  const molt = installMolt();
  return (args, files = {}) => {
    const cwd = folderWith(files);
    return () => runMolt(molt, args, { cwd, env: remote(server) });
  };
}

async function openMcp(bench: Bench, server: Connection): Promise<Interfaces['mcp']> {
  const client = new McpClient({ name: 'bench', version: '0' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [installMolt(), 'mcp'],
      env: remote(server),
      cwd: tempFolder(),
    }),
  );
  bench.defer(() => client.close());
  return async (name, input) => {
    const { content } = await client.callTool({ name, arguments: input });
    return JSON.parse((content as [{ text: string }])[0].text);
  };
}

async function serverFor(bench: Bench, tasks: Task[]): Promise<Connection> {
  if (bench.options.url) return bench.server();
  const model = await startModelServer((request) =>
    request.body.tools ? repair(tasks, request) : writeCode(request),
  );
  bench.defer(() => model.close());
  return bench.ownServer(model.env);
}

/** Every feature that the interface has, at each size. */
function through<Name extends keyof Interfaces>(
  name: Name,
  title: string,
  rounds: { samples: number; warmUps: number },
  open: (bench: Bench, server: Connection) => Interfaces[Name] | Promise<Interfaces[Name]>,
): Benchmark {
  return {
    about: `Every feature ${title}, on small and large generated inputs`,
    async *run(bench) {
      const { seed, url } = bench.options;
      const tasks: Task[] = [];
      const server = await serverFor(bench, tasks);
      const use = await open(bench, server);
      for (const feature of FEATURES) {
        const way = feature[name] as Way<Interfaces[Name]> | undefined;
        if (!way || (url && feature.usesAgent)) continue;
        const { sizes } = feature;
        for (const size of (sizes ? ['small', 'large'] : ['small']) as Size[]) {
          const count = sizes?.[size] ?? 1;
          const row = sizes ? `${feature.name}, ${size}: ${figure(count)} ${sizes.of}` : feature.name;
          if (!bench.wants(row)) continue;
          const newTask = (taskSize = size): Task => {
            const task = generateTask(seed, tasks.length, taskSize);
            tasks.push(task);
            return task;
          };
          const sample: Sample = { server, seed, size, count, newTask, http: httpOf(server) };
          const [samples] = await inTurn(
            // The small size has warmed up the feature's code.
            {
              samples: bench.samples(size === 'small' ? rounds.samples : 3),
              warmUps: size === 'small' ? rounds.warmUps : 0,
            },
            async () => timed(await way(use, sample)),
          ).catch((cause) => Promise.reject(new Error(`${row}: ${messageOf(cause)}`, { cause })));
          yield { name: row, unit: 'ms', samples };
        }
      }
    },
  };
}

const QUICK = { samples: 7, warmUps: 1 };

export const INTERFACES = {
  http: through('http', 'over HTTP', QUICK, (_, server) => httpOf(server)),
  cli: through('cli', 'as an installed command, with its start-up', { samples: 3, warmUps: 0 }, openCli),
  client: through('client', 'through the typed client', QUICK, (_, server) => createClient(server)),
  mcp: through('mcp', 'through `molt mcp`', QUICK, openMcp),
  browser: through('browser', 'in Chromium', { samples: 3, warmUps: 1 }, openBrowser),
};
