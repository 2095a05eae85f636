export interface CapabilityInfo {
  /** The global through which a step uses it. */
  binding: string;
  /** What the step may call. The host knows each by this name. */
  methods: readonly string[];
  summary: string;
  /** How to use it, for a model or a person. */
  llmHint: string;
}

/** The one table from which a step's globals, the host's denials, the catalog and the model's prompt derive. */
export const CAPABILITIES = {
  kvRead: {
    binding: 'kv',
    methods: ['kv.get', 'kv.list'],
    summary: "Read the guests' key-value store",
    llmHint: '`await kv.get(key)` gives a string or null. `await kv.list(prefix?)` gives the keys, sorted.',
  },
  workersAi: {
    binding: 'ai',
    methods: ['ai.run'],
    summary: 'Ask the configured model; its key stays on the host',
    llmHint: '`await ai.run(prompt)` takes up to 8,000 characters and gives the reply as a string.',
  },
  r2Read: {
    binding: 'r2',
    methods: ['r2.list', 'r2.getText'],
    summary: "Read the guests' object store",
    llmHint:
      '`await r2.list(prefix?, limit?)` gives the keys, sorted. `await r2.getText(key, maxBytes = 262144)` gives a string or null.',
  },
  d1Read: {
    binding: 'd1',
    methods: ['d1.query'],
    summary: "Query the guests' SQL database, which cannot be written to",
    llmHint: '`await d1.query(sql, params?)` runs SQLite and gives `{ results: [row objects] }`.',
  },
  spawn: {
    binding: 'spawn',
    methods: ['spawn'],
    summary: 'Run code in a child isolate, with some of the same capabilities',
    llmHint: '`await spawn(code, capabilities = [])` runs a function body and gives what it returns.',
  },
  durableObjectFetch: {
    binding: 'labDo',
    methods: ['labDo.fetch'],
    summary: 'Keep values and SQL tables between runs, in a store for each name',
    llmHint:
      '`await labDo.fetch(name, { method, path, body? })`: GET gives `{ value }`, PUT stores `body`, DELETE removes it. POST `/sql/exec` and `/sql/query` take `{ sql, params? }`.',
  },
  containerHttp: {
    binding: 'labContainer',
    methods: ['labContainer.get'],
    summary: 'Send GET requests to the one service that an admin has bound',
    llmHint:
      '`await labContainer.get(path)` gives `{ status, body }`, with the body as text, and `truncated: true` if that was cut at 65,536 characters.',
  },
} as const satisfies Record<string, CapabilityInfo>;

export type Capability = keyof typeof CAPABILITIES;
export type CapabilityMethod = (typeof CAPABILITIES)[Capability]['methods'][number];
export const CAPABILITY_IDS = Object.keys(CAPABILITIES) as Capability[];

export function capabilityOf(method: string): Capability | undefined {
  return CAPABILITY_IDS.find((id) => (CAPABILITIES[id] as CapabilityInfo).methods.includes(method));
}

export function denialOf(id: Capability): string {
  return `${id.charAt(0).toUpperCase()}${id.slice(1)} capability not granted`;
}

/** `spawn` is served beside the isolate; every other capability needs the Worker. */
export function needsHost(capabilities: readonly Capability[]): boolean {
  return capabilities.some((id) => id !== 'spawn');
}

export const CHECK_HINT =
  '`check(name, actual, expected = true)` records an assertion, which the host judges. One that fails makes the step fail, once all have run.';
