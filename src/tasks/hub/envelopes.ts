import * as z from 'zod';
import { fieldsOf, parseJson, textOf } from '#core/value/untyped-json.ts';
import type { TaskReceipt } from '#core/receipt/task-record.ts';
import { validate } from '#core/validate.ts';
import { isFields, type Fields } from '#core/value/value.ts';
import type { Reason } from '#core/receipt/verdict.ts';
import { parseJsonc } from '../config-file.ts';
import { CONFIG_FIELDS, taskConfigSchema, type TaskConfig } from '../config.ts';
import type { HubRequest } from './client.ts';

export const SKILLS = ['code_for_me', 'moltenhub_code_run'];

/** MoltenHub Code's codes, which callers read. Any other failure is the agent's, 50. */
const EXIT_CODES: Partial<Record<Reason, number>> = {
  toolchain_missing: 20,
  setup_failed: 30,
  runner_lost: 30,
  repo_unavailable: 60,
  checks_failed: 70,
  checks_unfinished: 70,
};
const BAD_CONFIG = 10;

/** Whom to answer, and about what. */
export interface HubCaller {
  address: string;
  skill: string;
  requestId: string;
}

export type Delivery = { id: string; sender: string } & (
  | { type: 'task'; caller: HubCaller; config: unknown }
  | { type: 'cancel'; requestId: string }
  | { type: 'other' }
);

const firstText = (...values: unknown[]): string => values.map(textOf).find(Boolean) ?? '';

/** Null when the hub had nothing to deliver. */
export function readDelivery(pulled: Fields): Delivery | null {
  const id = firstText(pulled.delivery_id, fieldsOf(pulled.delivery).delivery_id);
  if (!id) return null;
  // `message` is either the request itself, or the hub's record of it, with the request as its payload.
  const wrapper = { ...fieldsOf(pulled.message), ...pulled };
  const isRequest = (value: unknown): value is Fields =>
    isFields(value) && ('type' in value || 'method' in value);
  const candidates: unknown[] = [pulled.envelope, pulled.message, parseJson(textOf(wrapper.payload))];
  const request = candidates.find(isRequest) ?? {};
  const sender = firstText(wrapper.from_agent_uri, wrapper.from_agent_uuid);
  if (request.method === 'tasks/cancel')
    return { id, sender, type: 'cancel', requestId: textOf(fieldsOf(request.params).id) };

  const skill = firstText(request.skill_name, request.skill);
  if (!['skill_request', 'skill_activation'].includes(textOf(request.type)) || !SKILLS.includes(skill))
    return { id, sender, type: 'other' };
  const caller = {
    address: firstText(request.reply_to, sender),
    skill,
    // A redelivery has a new delivery id, but the same message id.
    requestId: firstText(request.request_id, wrapper.message_id, id),
  };
  return { id, sender, type: 'task', caller, config: request.config ?? request.input ?? request.payload };
}

/** Callers on the hub may also write a field's name in lower case. */
export function readConfig(given: unknown): TaskConfig {
  const fields =
    typeof given === 'string' ? parseJsonc(given, 'The task', z.looseObject({})) : fieldsOf(given);
  const named = Object.entries(fields).map(([key, value]) => [
    CONFIG_FIELDS.find((name) => name.toLowerCase() === key) ?? key,
    value,
  ]);
  return validate('The task', taskConfigSchema, Object.fromEntries(named));
}

function publishing({ address, skill, requestId }: HubCaller, key: string, fields: object): HubRequest {
  const to = /[:/]/.test(address) ? 'to_agent_uri' : 'to_agent_uuid';
  const message = { skill, request_id: requestId, ...fields };
  return {
    method: 'POST',
    path: '/runtime/messages/publish',
    body: { [to]: address, client_msg_id: key, message },
  };
}

function answer(caller: HubCaller, key: string, status: string, message: string, result: object): HubRequest {
  const ok = ['completed', 'no_changes'].includes(status);
  const failure = !ok && {
    error: message,
    Failure: 'task failed',
    'Error details': message,
    failure: { status, message, error: message, details: result },
  };
  return publishing(caller, key, {
    type: 'skill_result',
    status,
    ok,
    failed: !ok,
    message,
    response: message,
    result,
    ...failure,
  });
}

export const progress = (caller: HubCaller, run: string): HubRequest =>
  publishing(caller, `${run}-accepted`, {
    type: 'task_status_update',
    status: 'queued',
    message: 'The task is stored, and will run.',
  });

export const rejection = (
  caller: HubCaller,
  run: string,
  status: 'error' | 'duplicate',
  message: string,
): HubRequest => answer(caller, `${run}-${status}`, status, message, { exitCode: BAD_CONFIG });

export function reply(caller: HubCaller, { id, verdict, reason, message, repos }: TaskReceipt): HubRequest {
  const changed = repos.filter(({ commit }) => commit);
  const prUrls = repos.flatMap(({ pullRequest }) => pullRequest?.url ?? []);
  const success = verdict === 'PUBLISHED' ? 'completed' : 'no_changes';
  return answer(
    caller,
    `${id}-result`,
    !reason ? success : reason === 'cancelled' ? 'stopped' : 'error',
    message,
    {
      exitCode: reason ? (EXIT_CODES[reason] ?? 50) : 0,
      workspaceDir: '/workspace',
      branch: (changed[0] ?? repos[0])?.branch ?? '',
      prUrl: prUrls[0] ?? '',
      prUrls,
      changedRepos: changed.length,
      noChanges: verdict === 'NO_CHANGES',
      repoResults: repos.map(({ url, dir, branch, pullRequest, commit }) => ({
        repoUrl: url,
        repoDir: dir,
        branch,
        prUrl: pullRequest?.url ?? '',
        changed: commit !== null,
      })),
    },
  );
}
