import { Miniflare } from 'miniflare';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { listen } from '../support/listen.ts';
import { tempFolder } from '../support/molt.ts';
import { startD1 } from './d1.ts';

// Stands in for a Cloudflare account's API. The Worker that is uploaded to it runs in workerd, with
// the bindings that the upload declares and the database that the deploy has migrated.

export const ACCOUNT_ID = 'a'.repeat(32);
export const API_TOKEN = 'made-up-cloudflare-token';

/* eslint-disable @typescript-eslint/no-explicit-any -- tests assert on the shapes */
type Body = any;

export interface Upload {
  metadata: Body;
  files: Record<string, string>;
}

const LOCAL_BINDINGS: Record<string, (binding: Body) => object> = {
  d1: ({ id }) => ({ type: 'd1', id }),
  kv_namespace: ({ namespace_id }) => ({ type: 'kv', id: namespace_id }),
  r2_bucket: ({ bucket_name }) => ({ type: 'r2', name: bucket_name }),
  durable_object_namespace: ({ class_name }) => ({
    ...{ type: 'durable-object', worker: 'molt', exportName: class_name },
  }),
  worker_loader: () => ({ type: 'worker-loader' }),
  assets: () => ({ type: 'assets' }),
  secret_text: ({ text }) => ({ type: 'text', value: text }),
};

export async function startAccount(port: number, assets: string, standIns: Record<string, string>) {
  const resourcePersistencePath = tempFolder();
  const classes = new Set<string>();
  const uploads: Upload[] = [];
  const applications: Body[] = [];
  const calls: { call: string; body: Body }[] = [];

  const optionsFor = ({ metadata, files }: Upload): Body => ({
    ...{ host: '127.0.0.1', cf: false, telemetry: { enabled: false }, resourcePersistencePath },
    enableDevRegistry: false,
    handleStructuredLogs() {},
    workers: [
      {
        config: {
          name: 'molt',
          compatibilityDate: metadata.compatibility_date,
          compatibilityFlags: metadata.compatibility_flags,
          manifest: {
            mainModule: 'main.js',
            modulesRoot: resourcePersistencePath,
            modules: Object.fromEntries(
              Object.entries(files).map(([name, contents]) => [name, { type: 'esm', contents }]),
            ),
          },
          exports: Object.fromEntries(
            [...classes].map((name) => [name, { type: 'durable-object', storage: 'sqlite' }]),
          ),
          assets: { directory: assets, hasUserWorker: true },
          env: Object.fromEntries([
            ...Object.entries(standIns).map(([name, value]) => [name, { type: 'text', value }]),
            ...metadata.bindings
              .filter(({ type }: Body) => type !== 'ai')
              .map((binding: Body) => [binding.name, LOCAL_BINDINGS[binding.type]!(binding)]),
          ]),
        },
        dev: { unsafeDirectSockets: [{ host: '127.0.0.1', port }] },
      },
    ],
  });
  const runtime = new Miniflare(
    optionsFor({
      metadata: { compatibility_date: '2026-01-01', bindings: [{ type: 'd1', name: 'DB', id: 'database' }] },
      files: { 'main.js': 'export default {}' },
    }),
  );

  const d1 = await startD1(() => runtime.getD1Database('DB') as never);

  async function upload(form: FormData) {
    const parts = [...form].map(async ([name, part]) => [name, await new Response(part).text()]);
    const { metadata: text, ...files } = Object.fromEntries(await Promise.all(parts));
    const metadata = JSON.parse(text);
    uploads.push({ metadata, files });
    for (const name of metadata.migrations.new_sqlite_classes) classes.add(name);
    const main = readFileSync(new URL('platform.fixture.js', import.meta.url), 'utf8');
    await runtime.setOptions(optionsFor({ metadata, files: { ...files, 'main.js': main } }));
    return { id: 'molt', deployment_id: 'deployment' };
  }
  const bindings = () =>
    uploads.at(-1)?.metadata.bindings.map((one: Body) => ({ namespace_id: one.class_name, ...one }));
  const database = { uuid: 'database', name: 'molt-db' };
  const bucket = { name: 'molt-guest-r2', creation_date: '2027-01-01T00:00:00Z', location: 'WEUR' };

  /** A route that gives nothing is a 404. */
  const routes: Record<string, (body: Body) => unknown> = {
    'POST d1/database': () => database,
    'GET d1/database/*': () => database,
    'PATCH d1/database/*': () => database,
    'POST d1/database/*/query': d1.query,
    'POST d1/database/*/import': d1.importStep,
    'POST storage/kv/namespaces': ({ title }) => ({ id: 'namespace', title }),
    'POST r2/buckets': () => bucket,
    'GET r2/buckets/*': () => bucket,
    'PUT r2/buckets/*/domains/managed': ({ enabled }) => ({ enabled }),
    'POST containers/registries/*/credentials': () => ({ username: 'made-up', password: 'made-up' }),
    'POST containers/applications': (body) => ({ ...body, id: String(applications.push(body)) }),
    'PATCH containers/applications/*': () => ({ id: '1', name: 'molt' }),
    'POST containers/applications/*/rollouts': () => ({}),
    'GET workers/subdomain': () => ({ subdomain: 'made-up' }),
    'GET workers/scripts/*': () => uploads.at(-1) && {},
    'GET workers/scripts/*/settings': () =>
      uploads.at(-1) && { ...uploads.at(-1)!.metadata, bindings: bindings() },
    'GET workers/scripts/*/versions/*': () => ({ resources: { bindings: bindings() } }),
    'POST workers/scripts/*/assets-upload-session': ({ manifest }) => ({
      jwt: API_TOKEN,
      buckets: [Object.values<Body>(manifest).map(({ hash }) => hash)],
    }),
    'POST workers/assets/upload': () => ({ jwt: 'assets-uploaded' }),
    'POST workers/scripts/*/subdomain': (body) => body,
    'PUT workers/scripts/*': upload,
    'DELETE workers/scripts/*': () => ({}),
    'DELETE containers/applications/*': () => ({}),
  };
  const unknown: string[] = [];

  const api = await listen(async (request, response) => {
    const call = `${request.method} ${request.url!.split('?')[0]!.replace(`/accounts/${ACCOUNT_ID}/`, '')}`;
    const type = request.headers['content-type'] ?? '';
    const bytes = await buffer(request);
    const content = new Response(bytes, { headers: { 'content-type': type } });
    const body = bytes.length && (await (type.startsWith('multipart') ? content.formData() : content.json()));
    calls.push({ call, body });
    const route = Object.keys(routes).find((key) =>
      new RegExp(`^${key.replaceAll('*', '[^/]+')}$`).test(call),
    );
    if (!route) unknown.push(call);

    const answer = (status: number, result: unknown, message?: string) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ success: !message, result, errors: message ? [{ code: 0, message }] : [] }));
    if (request.headers.authorization !== `Bearer ${API_TOKEN}`)
      return answer(403, null, 'Authentication error');
    try {
      const result = route && (await routes[route]!(body));
      answer(result ? 200 : 404, result, result ? undefined : `Not found: ${call}`);
    } catch (error) {
      answer(400, null, String(error));
    }
  });
  await runtime.ready;
  return {
    url: api.url,
    uploads,
    applications,
    calls,
    unknown,
    imported: d1.imported,
    close: () => runtime.dispose().then(api.close).then(d1.close),
  };
}
