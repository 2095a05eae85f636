import { DurableObject } from 'cloudflare:workers';
import { decrypt, encrypt } from '#core/settings/encryption.ts';
import { messageOf } from '#core/errors.ts';
import { logError } from '#core/log.ts';
import { fieldsOf } from '#core/value/untyped-json.ts';
import { randomId } from '#core/random.ts';
import type { Settings } from '#core/settings/settings.ts';
import { sha256 } from '#core/receipt/signing.ts';
import { forgetConfiguration } from '#db/settings.ts';
import { hostOf } from '#runs/host-client.ts';
import { settingsOf } from '#runs/platform.ts';
import { chooseAgent } from '../plan.ts';
import {
  asFetch,
  bind,
  callHub,
  HubError,
  hubUrl,
  isUnauthorized,
  leaving,
  presence,
  type HubAccess,
  type HubRequest,
} from './client.ts';
import { Dispatcher } from './dispatch.ts';
import { readDelivery, SKILLS } from './envelopes.ts';
import type { HubStatus } from './status.ts';

const IDLE_PULL_MS = 20_000;
/** Short while tasks run, so that their callers hear soon after they end. */
const BUSY_PULL_MS = 1_000;
const PAUSE_MS = 250;
const RETRY_MS = 5_000;

/** This server as an agent on Molten Hub. While it is connected an alarm is always due, and each pulls one delivery. */
export class HubObject extends DurableObject<Env> {
  readonly #kv = this.ctx.storage.kv;
  readonly #dispatcher: Dispatcher;
  /** A local server is connected only if it asked to be, so a command's short-lived one takes no tasks. */
  readonly #server = sha256(this.env.MOLT_HOST_SECRET ?? '');
  #announced: string | null = null;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const salt = this.#kv.get<string>('salt') ?? randomId();
    this.#kv.put('salt', salt);
    this.#dispatcher = new Dispatcher(env, ctx.storage.sql, salt);
  }

  /** Does nothing without a hub token. */
  async join(): Promise<void> {
    // The token may have been stored a moment ago.
    forgetConfiguration();
    if (!(await settingsOf(this.env)).MOLTEN_HUB_TOKEN) return;
    this.#announced = null;
    this.#kv.put('server', this.#server);
    this.#report('connecting');
    await this.ctx.storage.setAlarm(Date.now());
  }

  /** How the local host calls `join`, as Miniflare lends it no other method. */
  override async fetch(): Promise<Response> {
    await this.join();
    return new Response(null, { status: 204 });
  }

  async leave(): Promise<void> {
    const [connected, settings] = [this.#connected, await settingsOf(this.env)];
    this.#kv.delete('server');
    this.#kv.delete('status');
    const binding = this.#stored(settings);
    if (!connected || !binding) return;
    await Promise.allSettled(this.#goodbyes(settings).map((request) => callHub(binding, request)));
    await this.#leaveWithHost([]);
  }

  async status(): Promise<HubStatus> {
    const status = this.#kv.get<HubStatus>('status');
    return status && (this.#connected || status.state === 'refused')
      ? status
      : { state: 'offline', detail: '' };
  }

  override async alarm(): Promise<void> {
    if (!this.#connected) return;
    let pause = PAUSE_MS;
    try {
      const settings = await settingsOf(this.env);
      if (!settings.MOLTEN_HUB_TOKEN) return await this.leave();
      await this.#attend(await this.#session(settings, settings.MOLTEN_HUB_TOKEN), settings);
    } catch (error) {
      if (this.#kv.get<HubStatus>('status')?.detail !== messageOf(error))
        logError('The hub is not connected', messageOf(error));
      this.#report(isUnauthorized(error) ? 'refused' : 'retrying', messageOf(error));
      this.#announced = null;
      if (isUnauthorized(error)) this.#kv.delete('server');
      pause = RETRY_MS;
    }
    if (this.#connected) await this.ctx.storage.setAlarm(Date.now() + pause);
  }

  get #connected(): boolean {
    return this.#kv.get('server') === this.#server;
  }

  async #attend(binding: HubAccess, settings: Settings): Promise<void> {
    const send = (request: HubRequest): ReturnType<typeof callHub> => callHub(binding, request);
    if (await this.#dispatcher.answer(send)) {
      await send(leaving(settings, 'task_execution_failure'));
      this.#announced = null;
      return;
    }
    const path = `/runtime/messages/pull?timeout_ms=${this.#dispatcher.busy ? BUSY_PULL_MS : IDLE_PULL_MS}`;
    const delivery = readDelivery(await send({ method: 'GET', path }));
    if (!delivery) return;
    const settle = (how: 'ack' | 'nack'): Promise<unknown> =>
      send({ method: 'POST', path: `/runtime/messages/${how}`, body: { delivery_id: delivery.id } });
    if (!this.#connected) return void (await settle('nack'));
    try {
      await this.#dispatcher.take(delivery, send);
    } catch (error) {
      await settle('nack');
      // Not as it came: a caller that cannot be answered is no reason to stop.
      throw new Error(messageOf(error), { cause: error });
    }
    await settle('ack');
  }

  /** Binds if need be, and tells the hub what this agent can do. */
  async #session(settings: Settings, token: string): Promise<HubAccess> {
    let binding = this.#stored(settings);
    if (!binding) {
      binding = await bind({ base: hubUrl(settings), token });
      // A bind token works once, so what it gave must outlast a restart.
      this.#kv.put(
        this.#keyOf(settings),
        encrypt(settings.MOLT_SIGNING_KEY ?? '', 'hub', JSON.stringify(binding)),
      );
    }
    if (this.#announced === binding.token) return binding;

    const me = await callHub(binding, { method: 'GET', path: '/agents/me' });
    const metadata = {
      ...fieldsOf(fieldsOf(me.agent).metadata ?? me.metadata),
      agent_type: 'molt',
      harness: chooseAgent(settings).agent,
      llm: settings.CODEMODE_MODEL ?? settings.CODEMODE_PROVIDER ?? 'unknown',
      skills: SKILLS.map((name) => ({ name, description: 'Turns a prompt into a verified pull request.' })),
    };
    await callHub(binding, { method: 'PATCH', path: '/agents/me/metadata', body: { metadata } });
    await this.#leaveWithHost(this.#goodbyes(settings).map((request) => asFetch(binding, request)));
    await callHub(binding, presence('online')).catch((error) => {
      // Older hubs have no such route.
      if (!(error instanceof HubError) || error.status !== 404) throw error;
    });
    this.#announced = binding.token;
    this.#report('online');
    return binding;
  }

  #keyOf(settings: Settings): string {
    return `binding ${sha256(`${hubUrl(settings)} ${settings.MOLTEN_HUB_TOKEN}`)}`;
  }

  #stored(settings: Settings): HubAccess | null {
    const encrypted = this.#kv.get<string>(this.#keyOf(settings));
    const json = encrypted && decrypt(settings.MOLT_SIGNING_KEY ?? '', 'hub', encrypted);
    return json ? (JSON.parse(json) as HubAccess) : null;
  }

  #goodbyes(settings: Settings): HubRequest[] {
    return [presence('offline'), leaving(settings, 'harness_shutdown')];
  }

  /** A local Worker gets no notice that it is stopping, so its host says the goodbyes. */
  async #leaveWithHost(requests: object[]): Promise<void> {
    if (this.env.MOLT_HOST_URL) await hostOf(this.env)('PUT', '/exit-requests', requests);
  }

  #report(state: HubStatus['state'], detail = ''): void {
    this.#kv.put('status', { state, detail });
  }
}
