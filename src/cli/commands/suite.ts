import { basename, join, resolve } from 'node:path';
import { request } from '#client/http.ts';
import { AGENTS, type AgentName } from '#core/agent/registry.ts';
import type { ContenderChoice } from '#core/api/contenders.ts';
import { inert, plural } from '#core/text/describe.ts';
import { Refusal } from '#core/errors.ts';
import { followSuite, startSuite } from '#suite/client.ts';
import { compareSuites, type Comparable } from '#suite/compare.ts';
import { judge, type GateOptions } from '#suite/gate.ts';
import type { SuiteRequest } from '#suite/request.ts';
import { endedOf } from '#suite/tally.ts';
import { reportText } from '#suite/text.ts';
import type { Estimate, Progress, SuiteReport } from '#suite/types.ts';
import { showEstimate, showProgress } from '#suite/wording.ts';
import { hideFromAgents } from '../answers.ts';
import { pointTo, reviewSettings, withServer, type Server } from '../connect.ts';
import type { DataOption } from '../environment.ts';
import { cancelOnInterrupt } from '../interrupt.ts';
import { EXIT, printJson, warn } from '../output.ts';
import { readScenarios, scenarioFilesAt } from '../scenario-files.ts';
import {
  prepareOutputs,
  readContenders,
  readEarlierReport,
  writeOutputs,
  type Outputs,
} from './suite-files.ts';

type Settings = Pick<
  SuiteRequest,
  'name' | 'repeat' | 'seed' | 'concurrency' | 'conversation' | 'editFormat' | 'start'
>;

interface Options extends Settings, GateOptions, Outputs, DataOption {
  agent?: AgentName[];
  model?: string[];
  contender?: string[];
  contenders?: string;
  maxCost?: number | 'none';
  against?: string;
  estimate?: boolean;
  retry?: string;
  json?: boolean;
}

const MODEL_SETTING =
  /^(CODEMODE_(PROVIDER|MODEL)|(ANTHROPIC|OPENAI|CLOUDFLARE)_API_KEY|CLOUDFLARE_ACCOUNT_ID|OPENAI_BASE_URL)$/;
const LOG_EVERY_MS = 10_000;

/** Every --agent with every --model. An agent that takes no model runs once, beside them. */
function contendersOf(options: Options): ContenderChoice[] {
  const { agent: agents = [], model: models = [], contender: names = [], contenders: file } = options;
  const takesModel = (agent: AgentName): boolean =>
    models.length > 0 && !['none', 'own'].includes(AGENTS[agent].model);
  const paired = agents.some(takesModel) ? [...new Set(agents.filter(takesModel))] : [undefined];
  const contenders = [
    ...[...new Set(agents)].filter((agent) => !takesModel(agent)).map((agent) => ({ agent })),
    ...paired.flatMap((agent) => models.map((model) => ({ agent, model }))),
    ...names.map((saved) => ({ saved })),
    ...(file === undefined ? [] : readContenders(file)),
  ];
  return contenders.length > 0 ? contenders : [{}];
}

/** With no model configured the baseline runs unasked, which must never pass for a model's result. */
function checkBaselineIsMeant(
  server: Server,
  notices: string[],
  options: Options,
  earlier: Comparable | null,
): void {
  const gated = options.minHealRate !== undefined || earlier !== null;
  // CI sets a secret that it does not have to empty text.
  const empty = Object.keys(process.env).filter(
    (name) => MODEL_SETTING.test(name) && !process.env[name]?.trim(),
  );
  const partial = ['CODEMODE_MODEL', 'CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_API_KEY'].filter(
    (name) => server.environment[name],
  );
  const sign = [
    partial.length > 0 && `${partial.join(' and ')} alone cannot choose one`,
    gated && empty.length > 0 && `${empty.join(' and ')} came empty`,
    gated && notices.length > 0 && 'model settings are set but unused',
    earlier?.contenders.some(({ model }) => model) && 'the earlier report is of a model',
  ].find(Boolean);
  if (!sign) return;
  throw new Refusal(
    `No model is configured (${sign}), so the baseline would run in a model's place. Complete the model's settings, or pass --agent baseline.`,
  );
}

/** A terminal gets one line that changes, and a log a line now and then. */
function progressPrinter(): (progress: Progress) => void {
  let printedAt = Date.now();
  return (progress) => {
    const ended = endedOf(progress) === progress.total;
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${showProgress(progress)}${ended ? '\n' : ''}`);
    else if (Date.now() - printedAt > LOG_EVERY_MS) {
      printedAt = Date.now();
      console.error(showProgress(progress));
    }
  };
}

/** Null when only the estimate was asked for. */
async function begin(
  server: Server,
  suite: SuiteRequest,
  options: Options,
  earlier: Comparable | null,
): Promise<string | null> {
  const { contenders = [], repeat, scenarios = [] } = suite;
  const status = await reviewSettings(
    server,
    contenders.some(({ agent, model, saved }) => agent !== 'baseline' && !model && !saved),
  );
  const unnamed = contenders.some(
    ({ agent, model, saved, agentCommand }) => !(agent ?? model ?? saved ?? agentCommand),
  );
  if (unnamed && status.agent?.name === 'baseline')
    checkBaselineIsMeant(server, status.notices, options, earlier);

  const size = { scenarios: scenarios.length, contenders, repeat };
  const estimate = await request<Estimate>(server, 'POST', '/api/suites/estimate', size);
  const lines = [
    `${plural(estimate.runs, 'run')} of ${plural(scenarios.length, 'scenario')}`,
    ...estimate.contenders.map((contender) => `  ${contender.label}: ${showEstimate(contender)}`),
  ];
  if (!options.estimate) console.error(inert(lines.join('\n')));
  else if (options.json) printJson(estimate);
  else console.log(inert(lines.join('\n')));
  return options.estimate ? null : startSuite(server, suite);
}

async function retry(server: Server, id: string, maxCost: Options['maxCost']): Promise<string> {
  const path = `/api/suites/${encodeURIComponent(id)}`;
  const { status, errors } = await request<Progress>(server, 'GET', `${path}/progress`);
  if (status === 'ended' && errors > 0)
    await request(server, 'POST', `${path}/retry?maxCostUsd=${maxCost ?? ''}`);
  return id;
}

function requestOf(paths: string[], files: string[], options: Options): SuiteRequest {
  const { name, repeat, seed, concurrency, conversation, editFormat, start, maxCost } = options;
  return {
    ...{ repeat, seed, concurrency, conversation, editFormat, start },
    name:
      name ??
      paths
        .map((path) => basename(resolve(path)))
        .join(', ')
        .slice(0, 200),
    contenders: contendersOf(options),
    maxCostUsd: maxCost === 'none' ? undefined : maxCost,
    scenarios: readScenarios(files),
  };
}

export async function suite(paths: string[], options: Options): Promise<void> {
  if ((options.retry === undefined) === (paths.length === 0))
    throw new Refusal('Name a folder of scenario files, or else a suite with --retry.');
  const others = [options.contenders, options.against].flatMap((file) => file ?? []);
  const files = scenarioFilesAt(paths, others);
  const wanted = options.retry ?? requestOf(paths, files, options);
  const earlier = options.against === undefined ? null : readEarlierReport(options.against);
  if (!options.estimate) prepareOutputs(options);

  await withServer(options, async (server) => {
    hideFromAgents(server, options, [
      ...files,
      ...others,
      ...(options.out ? [join(options.out, 'receipts')] : []),
    ]);
    const id = await (typeof wanted === 'string'
      ? retry(server, wanted, options.maxCost)
      : begin(server, wanted, options, earlier));
    if (id === null) return;
    cancelOnInterrupt(server, `/api/suites/${id}/cancel`);
    console.error(`Suite ${id}`);
    await followSuite(server, id, progressPrinter());

    const report = await request<SuiteReport>(server, 'GET', `/api/suites/${id}`);
    const comparison = earlier && compareSuites(earlier, report);
    const gate = judge(report, comparison, options);
    const document = { ...report, comparison, gate };
    const written = await writeOutputs(server, document, options);
    const places = [...written, ...pointTo(server, `/suites/${id}`, `suites/${id}`)];
    const text = [reportText(report, comparison), '', 'Report:', ...places.map((place) => `  ${place}`)];
    (options.json ? console.error : console.log)(inert(`\n${text.join('\n')}`));
    if (options.json) printJson(document);
    gate.reasons.forEach(warn);
    if (report.errors > 0)
      warn(`To run only the ERROR runs again, pass --retry ${id} in place of the folder.`);
    process.exitCode = EXIT[gate.outcome];
  });
}
