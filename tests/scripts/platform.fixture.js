// Wraps the uploaded Worker in what Cloudflare gives it and local workerd does not: `ctx.container`,
// Workers AI, a loader that can refuse, and objects that restart.
import app, * as uploaded from './worker.js';

export * from './worker.js';

/** Outlives an object's restart, as a container does. */
const machines = new Map();
const loader = { loads: 0, errors: [] };

function containerOf(id, className, engine) {
  if (!machines.has(id)) machines.set(id, { running: false, intercepts: new Map() });
  const machine = machines.get(id);
  const ask = async (action, body) =>
    (await fetch(`${engine}/${action}/${id}`, { method: 'POST', body: JSON.stringify(body) })).json();
  const intercept = async (pattern, fetcher) => void machine.intercepts.set(pattern, fetcher);
  let ports;
  return {
    get running() {
      return machine.running;
    },
    start(options) {
      if (machine.running)
        throw new Error('start() cannot be called on a container that is already running.');
      machine.running = true;
      ports = ask('start', { className, options, intercepts: [...machine.intercepts.keys()] });
    },
    async monitor() {
      await ports;
      const error = await ask('monitor');
      machine.running = false;
      if (error) throw new Error(error);
    },
    async destroy() {
      await ports;
      await ask('destroy');
      machine.running = false;
    },
    getTcpPort: (port) => ({
      async fetch(url, init) {
        const local = (await ports)[port];
        const unheard = () => Promise.reject(new Error(`The container is not listening on port ${port}`));
        if (!local) return unheard();
        return fetch(`http://127.0.0.1:${local}${new URL(url).pathname}`, init).catch(unheard);
      },
    }),
    setInactivityTimeout: async () => {},
    interceptOutboundHttp: (host, fetcher) => intercept(`http://${host}`, fetcher),
    interceptOutboundHttps: (host, fetcher) => intercept(`https://${host}`, fetcher),
    interceptAllOutboundHttp: (fetcher) => intercept('http://*', fetcher),
  };
}

const restartable = (Base) =>
  class extends Base {
    /** Its alarm is brought forward, to spare tests the wait. */
    async restart() {
      await this.ctx.storage.setAlarm(Date.now() + 200);
      await this.ctx.storage.sync();
      this.ctx.abort('Durable Object reset because its code was updated.');
    }
  };

const withContainer = (className) =>
  class extends restartable(uploaded[className]) {
    constructor(ctx, env) {
      const value = containerOf(String(ctx.id), className, env.STAND_IN_ENGINE);
      super(Object.defineProperty(ctx, 'container', { value }), env);
    }

    outbound(request) {
      const { intercepts } = machines.get(String(this.ctx.id));
      const fetcher = intercepts.get(new URL(request.url).origin) ?? intercepts.get('http://*');
      return fetcher?.fetch(request) ?? new Response('The internet is off.', { status: 502 });
    }
  };

export const HealContainer = withContainer('HealContainer');
export const TaskContainer = withContainer('TaskContainer');
export const RunObject = restartable(uploaded.RunObject);

function equip(env) {
  const real = env.LOADER;
  env.LOADER = {
    load(code) {
      const error = loader.errors.shift();
      if (error) return { getEntrypoint: () => ({ run: () => Promise.reject(new Error(error)) }) };
      loader.loads++;
      return real.load(code);
    },
  };
  env.AI = {
    run: (model, inputs, { signal }) =>
      fetch(env.STAND_IN_AI, { method: 'POST', body: JSON.stringify({ model, ...inputs }), signal }),
  };
}

export default {
  async fetch(request, env, ctx) {
    if (!env.AI) equip(env);
    const { pathname, searchParams } = new URL(request.url);
    if (!pathname.startsWith('/stand-in/')) return app.fetch(request, env, ctx);

    const { id, className, href, run } = Object.fromEntries(searchParams);
    const containers = className === 'TaskContainer' ? env.TASK_RUNNER : env.HEAL_RUNNER;
    const container = id && containers.get(containers.idFromString(id));
    if (pathname === '/stand-in/outbound') return container.outbound(new Request(href, request));
    if (pathname === '/stand-in/restart')
      await Promise.allSettled([container?.restart(), run && env.RUN.getByName(run).restart()]);
    else loader.errors = searchParams.getAll('error');
    return Response.json(loader);
  },
};
